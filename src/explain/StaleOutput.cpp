#include "explain/Causes.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// What the older trial's test leaves in Output/, and the newer one's does not.
Strings leftOnlyBy(const Trial &older, const Trial &newer, Experiment &experiment) {
  const auto &written = experiment.capture(newer).leftovers;
  Strings names;
  for (const auto &[name, text] : experiment.capture(older).leftovers)
    if (!written.contains(name))
      names.push_back(name);
  return names;
}

/// Runs each commit's test on the Output/ of another's, as a bot that never cleans does.
class Replay {
public:
  Replay(const RangeTrials &trials, Experiment &experiment)
      : trials(trials), experiment(experiment) {}

  bool failsAfter(size_t position, size_t earlier) {
    return !trials.testAt(earlier).empty() && !trials.testAt(position).empty() &&
           experiment.observeSteadily(after(position, earlier)) == Outcome::Bad;
  }

  bool startsAt(size_t position) {
    return failsAfter(position, position - 1) &&
           experiment.observeSteadily(trials.at(position)) == Outcome::Good;
  }

  /// The commit that stopped writing what the bad end trips over.
  size_t lastToLeaveIt() {
    size_t leaves = 0;
    size_t leavesNothing = trials.range.size();
    while (leavesNothing - leaves > 1) {
      const size_t middle = (leaves + leavesNothing) / 2;
      (failsAfter(trials.range.size(), middle) ? leaves : leavesNothing) = middle;
    }
    return leavesNothing;
  }

  StaleOutput blame(size_t position) {
    Strings files = leftOnlyBy(trials.at(position - 1), trials.at(position), experiment);
    for (std::string &name : files)
      name.insert(0, "Output/");
    return {position,
            {Cause::StaleOutput,
             fmt::format("The test passes on a clean Output/, and fails once its parent's version "
                         "has run there{}. lit keeps that folder, so only incremental bots fail.",
                         files.empty() ? "" : " and left " + shorten(join(files, ", "), 300)),
             fixFor(position)},
            after(position - 1, position - 1),
            after(position, position - 1)};
  }

  std::string fixFor(size_t position) const {
    return fmt::format("Start {} with 'RUN: rm -rf %t*'.", trials.testAt(position));
  }

private:
  Trial after(size_t position, size_t earlier) const {
    Trial trial = trials.at(position);
    trial.after = {trials.at(earlier)};
    trial.experiment = fmt::format("after {}'s test", shortId(trial.after[0].source.commit));
    return trial;
  }

  const RangeTrials &trials;
  Experiment &experiment;
};

} // namespace

Remedy removeStaleOutput(const Blame &blame) {
  Trial failing = blame.badEnd();
  failing.after = blame.failing.after;
  failing.experiment = blame.failing.experiment;
  Strings command = {"RUN: rm -rf %t*"};
  for (const std::string &name :
       leftOnlyBy(failing.after.at(0), blame.trials.at(blame.position), blame.experiment))
    if (!name.starts_with(fmt::format("{}.tmp", baseName(failing.after[0].check.path))))
      addOnce(command, shellJoin({"%T/" + name.substr(0, name.find('/'))}));
  return prove(blame, failing, {.files = withDirective(blame, failing, join(command, " "))},
               "a RUN line that removes the leftovers");
}

std::optional<StaleOutput> findStaleOutput(const RangeTrials &trials, Experiment &experiment) {
  const size_t last = trials.range.size();
  Replay replay(trials, experiment);
  if (!trials.check.hasTestFile() || !contains(toLower(trials.test.text), "%t") ||
      !replay.failsAfter(last, 0))
    return std::nullopt;
  for (size_t position = 1; position <= last; ++position)
    if (trials.changesTest(position) && replay.startsAt(position))
      return replay.blame(position);
  if (const size_t position = replay.lastToLeaveIt(); replay.startsAt(position))
    return replay.blame(position);
  return StaleOutput{0,
                     {Cause::StaleOutput,
                      "The test passes on a clean Output/, and fails once the good revision's "
                      "version has run there; no single commit shows that against its parent.",
                      replay.fixFor(last)}};
}

} // namespace culprit
