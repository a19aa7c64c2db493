#include "bisect/OutsideRange.h"

#include "experiment/RunControl.h"
#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The commit so many first parents back, or the oldest that the clone has.
std::string ancestorOf(const Repository &repository, const std::string &commit, size_t steps) {
  return split(repository.git({"rev-list", "--first-parent",
                               fmt::format("--max-count={}", steps + 1), commit}),
               "\n")
      .back();
}

/// What the range's own verdict says stays, and the earlier commit's explanation joins it.
Verdict withEarlier(const Verdict &verdict, Verdict earlier) {
  earlier.earlier = earlier.commits.at(0);
  earlier.earlierProof = std::exchange(earlier.proof, std::nullopt);
  earlier.commits.clear();
  earlier.notes.insert(earlier.notes.begin(), verdict.notes.begin(), verdict.notes.end());
  earlier.status = verdict.status;
  earlier.confidence = verdict.confidence;
  earlier.control.insert(earlier.control.begin(), verdict.control.begin(), verdict.control.end());
  return earlier;
}

/// The bot has passed the test since, so the commit that added it is not why it fails now.
void noteThatItNeverPassed(const GitCommit &adding, Verdict &verdict) {
  verdict.neverPassed = true;
  verdict.notes.push_back(
      fmt::format("The test fails here back to {}, which adds it. If it has passed elsewhere, this "
                  "machine or this configuration lacks something that it needs.",
                  shortId(adding.id)));
}

} // namespace

void findEarlierCulprit(RangeSearch &search, const RangeTrials &trials, const Finding &finding,
                        Experiment &experiment, Verdict &verdict) {
  constexpr size_t lookBack = 32;
  const Verdicts &given = search.given;
  const std::string &goodEnd = trials.range.good().id;
  const std::string start = ancestorOf(given.repository, goodEnd, lookBack);
  if (start == goodEnd)
    return;
  // It ends at the same bad end, where reverts are cheap and where the patch has to apply.
  const CommitRange range(given.repository, start, trials.range.bad().id);
  const RangeTrials wider(given.repository, range, trials.check, experiment.failure, given.pinned);
  const size_t newest = range.positionOf(goodEnd).value();
  announce(fmt::format("The good end fails too, so the {} before it are searched.",
                       countOf(newest, "commit")));
  try {
    const Conclusion conclusion = search.conclude(
        wider, finding, experiment, {.first = {{newest}}, .mostSeconds = spareSeconds(experiment)});
    if (conclusion.result.status == Status::Found && conclusion.result.positions[0] <= newest)
      verdict = withEarlier(verdict, search.verdictOn(conclusion, wider, finding, experiment));
    if (conclusion.neverPassed)
      noteThatItNeverPassed(range[conclusion.result.positions[0]], verdict);
  } catch (const OverBudget &) {
    verdict.notes.emplace_back(
        "The likeliest commits just before the range were tried too, and none "
        "was shown to be guilty.");
  }
  if (!verdict.earlier && !verdict.neverPassed && !given.origin.premerge)
    verdict.notes.emplace_back("To search further back for a good end, pass --extend.");
  verdict.probes = experiment.records();
  placeInRange(verdict, trials.range);
}

Verdict extendBackwards(RangeSearch &search, const RangeTrials &trials, const Finding &finding,
                        Experiment &experiment, Verdict verdict) {
  const Verdicts &given = search.given;
  const Check check = trials.at(0).check;
  std::string bad = trials.range.good().id;
  std::string reached = bad;
  for (size_t step = std::max<size_t>(trials.range.size(), 4);; step *= 2) {
    if (std::exchange(reached, ancestorOf(given.repository, reached, step)) == reached) {
      verdict.probes = experiment.records();
      verdict.notes.push_back(
          fmt::format("No good end was found back to {}, where this clone's history starts.",
                      shortId(reached)));
      placeInRange(verdict, given.range);
      return verdict;
    }
    const CommitRange range(given.repository, reached, bad);
    const RangeTrials older(given.repository, range, check, experiment.failure, given.pinned);
    follow(older, experiment);
    const Outcome outcome = experiment.observeSteadily(older.at(0));
    announce(fmt::format("extending: {} is {}", shortId(reached), nameOf(outcome)));
    if (outcome == Outcome::Good || outcome == Outcome::Absent) {
      const Conclusion conclusion = search.conclude(older, finding, experiment);
      if (conclusion.neverPassed) {
        noteThatItNeverPassed(range[conclusion.result.positions[0]], verdict);
        verdict.probes = experiment.records();
        placeInRange(verdict, given.range);
        return verdict;
      }
      Verdict found = search.verdictOn(conclusion, older, finding, experiment);
      found.notes.push_back(fmt::format(
          "The given good end fails too, so the range was extended back to {}.", shortId(reached)));
      return found;
    }
    if (outcome == Outcome::Bad && older.at(0).check.identity() == check.identity())
      bad = reached;
  }
}

void findRevert(const RangeTrials &trials, const Finding &finding, Experiment &experiment,
                Verdict &verdict) {
  // Each is a build, and a revert touches the files that its commit did.
  constexpr int mostTried = 2;
  constexpr double worthTrying = 0.02;
  int tried = 0;
  for (const Suspect &suspect : finding.suspects) {
    const size_t position = trials.range.positionOf(suspect.commit.id).value_or(0);
    if (position == 0 || !toLower(suspect.commit.subject).starts_with("revert") ||
        suspect.probability < worthTrying || ++tried > mostTried)
      continue;
    const Trial before = trials.at(position - 1);
    if (std::vector<ProbeRecord> control;
        experiment.reproduce(before, Patience::Once).failures > 0 &&
        runControl(experiment, trials.at(position), before, /*hasPassingSide=*/true, 1, control)) {
      verdict.revertedBy = suspect.commit;
      verdict.control = control;
      verdict.notes = {fmt::format("The failure shows just before {}, and is gone with that "
                                   "revert. To bisect it all the same, pass --bad {}.",
                                   shortId(suspect.commit.id), shortId(before.source.commit))};
      break;
    }
  }
  verdict.probes = experiment.records();
  placeInRange(verdict, trials.range);
}

} // namespace culprit
