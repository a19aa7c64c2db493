#include "bisect/Verdicts.h"

#include "bisect/OutsideRange.h"
#include "culprit/support/Error.h"
#include "locate/Suspects.h"
#include "run/UserCommand.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The pull request on which the bot commented, or the range's only commit.
std::optional<CommitSummary> accusedOf(const CommitRange &range, int pullRequest) {
  for (size_t position = 1; position <= range.size(); ++position)
    if (range.size() == 1 ||
        (pullRequest != 0 && pullRequestOf(range[position].subject) == pullRequest))
      return summarise(range[position]);
  return std::nullopt;
}

/// Decides one job after another.
class JobRunner {
public:
  explicit JobRunner(const Verdicts &given) : given(given), options(given.options), ranges(given) {}

  void decide(const Job &job) {
    attempt(job, [&](Experiment &experiment) { return search(job, experiment); });
    int searchesLeft = options.mostProblems;
    for (const Job &other : job.alike) {
      attempt(other, [&](Experiment &experiment) {
        auto verdict = ranges.share(other, experiment);
        return verdict || searchesLeft-- <= 0 ? verdict : search(other, experiment);
      });
    }
  }

private:
  void attempt(const Job &job, const std::function<std::optional<Verdict>(Experiment &)> &work) {
    Finding &finding = *job.finding;
    const int buildsBefore = given.executor.builds();
    Experiment experiment(given.executor, given.journal, finding.failure, options.fresh);
    try {
      if (stopped.empty())
        finding.verdict = work(experiment);
    } catch (const Interrupted &interruption) {
      stopped = interruption.what();
    } catch (const MachineTrouble &trouble) {
      stopped = trouble.what();
      announce("culprit: error: " + stopped);
    }
    if (!stopped.empty()) {
      finding.verdict = {.probes = experiment.records(),
                         .notes = {fmt::format("The bisection stopped: {}.", stopped)}};
      placeInRange(*finding.verdict, given.range);
    }
    if (finding.verdict) {
      finding.verdict->builds = given.executor.builds() - buildsBefore;
      if (!options.unattended && !options.findFix)
        finding.verdict->accused = accusedOf(given.range, given.origin.pullRequest);
    }
    // With only --test, the first run is all that is known of the failure.
    if (finding.failure.kind == FailureKind::Unknown && experiment.wasReproduced())
      finding.failure = experiment.failure;
  }

  std::optional<Verdict> search(const Job &job, Experiment &experiment) {
    const Finding &finding = *job.finding;
    announce(fmt::format("bisecting {} over {}", finding.failure.title(),
                         countOf(given.range.size(), "commit")));
    const RangeTrials trials(given.repository, given.range, job.check, finding.failure,
                             given.pinned);
    const Conclusion conclusion = ranges.conclude(trials, finding, experiment);
    Verdict verdict = ranges.verdictOn(conclusion, trials, finding, experiment);
    if (verdict.status == Status::AlreadyFailing && !options.command.empty())
      refuseMistypedCommand(experiment.failure);
    if (!options.looksOutsideRange)
      return verdict;
    if (verdict.status == Status::AlreadyFailing && options.extend)
      return extendBackwards(ranges, trials, finding, experiment, std::move(verdict));
    // After a search that was misled, the machine is the likelier cause.
    if (verdict.status == Status::AlreadyFailing && conclusion.notes.empty())
      findEarlierCulprit(ranges, trials, finding, experiment, verdict);
    else if (verdict.status == Status::NotReproduced)
      findRevert(trials, finding, experiment, verdict);
    return verdict;
  }

  const Verdicts &given;
  const BisectOptions &options;
  RangeSearch ranges;
  /// Why no more can be done, or "".
  std::string stopped;
};

} // namespace

CommitSeriesOptions seriesOptionsOf(const BisectOptions &options) {
  return {.provesByRevert = options.search.proof != "boundary",
          .prebuilt = !options.build.prebuilt.empty(),
          .hasSetup = !options.build.setup.empty()};
}

void Verdicts::giveTo(const std::vector<Job> &jobs) const {
  JobRunner runner(*this);
  for (const Job &job : jobs)
    runner.decide(job);
}

} // namespace culprit
