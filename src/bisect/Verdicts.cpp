#include "bisect/Verdicts.h"

#include "bisect/Notes.h"
#include "culprit/support/Error.h"
#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// Notes where the verdict's commits and probes stand in the range that was searched.
void placeInRange(Verdict &verdict, const CommitRange &range) {
  const auto positionsOf = [&](const Strings &commits) {
    std::vector<size_t> positions;
    for (const std::string &commit : commits)
      if (const auto position = range.positionOf(commit))
        positions.push_back(*position);
    return positions;
  };
  Strings blamed;
  for (const CommitSummary &commit : verdict.commits)
    blamed.push_back(commit.id);
  verdict.rangeSize = range.size();
  verdict.positions = positionsOf(blamed);
  for (ProbeRecord &probe : verdict.probes)
    probe.positions = positionsOf(probe.reverted.empty() ? Strings{probe.commit} : probe.reverted);
}

void follow(const RangeTrials &trials, Experiment &experiment) {
  experiment.goodEndHasTest = trials.renamed.goodEndHasTest;
  experiment.formerNames = trials.renamed.formerNames;
}

/// Decides one job after another. What proved one is tried first for the next.
class JobRunner {
public:
  explicit JobRunner(const Verdicts &given) : given(given), options(given.options) {}

  void decide(const Job &job) {
    attempt(job, [&](Experiment &experiment) { return search(job, experiment); });
    int searchesLeft = options.mostProblems;
    for (const Job &other : job.alike) {
      attempt(other, [&](Experiment &experiment) {
        auto verdict = share(other, experiment);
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
    if (finding.verdict)
      finding.verdict->builds = given.executor.builds() - buildsBefore;
    // With only --test, the first run is all that is known of the failure.
    if (finding.failure.kind == FailureKind::Unknown && experiment.wasReproduced())
      finding.failure = experiment.failure;
  }

  std::optional<Verdict> search(const Job &job, Experiment &experiment) {
    announce(fmt::format("bisecting {} over {}", job.finding->failure.title(),
                         countOf(given.range.size(), "commit")));
    const RangeTrials trials(given.repository, given.range, job.check, job.finding->failure,
                             given.pinned);
    Verdict verdict = searchRange(trials, *job.finding, experiment);
    if (verdict.status == Status::AlreadyFailing && options.extend)
      return extendBackwards(trials, *job.finding, experiment, std::move(verdict));
    return verdict;
  }

  /// The failure as it shows here says more than a test's name, or a cut log.
  std::vector<Suspect> rank(const RangeTrials &trials, const Finding &finding,
                            const Failure &shown) const {
    if (!finding.suspects.empty() &&
        (finding.failure.kind != FailureKind::Unknown || shown.kind == FailureKind::Unknown))
      return finding.suspects;
    const Rules &rules = given.context.rules;
    const Tree tree = {given.repository, trials.range.bad().id};
    Mapper mapper(rules, tree, given.context.indexCache());
    const Subject subject = {trials.test, shown, {}, trials.isPinned()};
    return weighSuspects(gatherClues(subject, trials.range, tree, rules, mapper), trials.range);
  }

  Verdict searchRange(const RangeTrials &trials, const Finding &finding, Experiment &experiment) {
    const CommitRange &range = trials.range;
    const bool inGivenRange = &range == &given.range;
    follow(trials, experiment);
    CommitSeries series(
        trials, [&](const Failure &shown) { return rank(trials, finding, shown); },
        seriesOptionsOf(options));
    BisectionOptions bisection = {.confidence = options.search.confidence, .announce = announce};
    if (inGivenRange && !proven.empty()) {
      const auto [passing, failing] = proven.back().sides(range.size());
      bisection.first = {passing, failing};
    }
    const Conclusion conclusion = bisect(series, experiment, bisection);

    Verdict verdict = named(conclusion, range);
    if (verdict.status == Status::Found && !verdict.diagnosis)
      verdict.diagnosis = explainBlame(trials, experiment, conclusion);
    append(verdict.notes, notesOn(conclusion, trials, experiment, finding, given));
    verdict.probes = experiment.records();
    placeInRange(verdict, range);
    if (inGivenRange && verdict.status == Status::Found && verdict.proof != Proof::Replay)
      proven.push_back(conclusion.result);
    return verdict;
  }

  static Verdict named(const Conclusion &conclusion, const CommitRange &range) {
    Verdict verdict = conclusion.verdict();
    for (const size_t position : conclusion.result.positions)
      verdict.commits.push_back(summarise(range[position]));
    for (const size_t position : conclusion.also)
      verdict.also.push_back(summarise(range[position]));
    return verdict;
  }

  Diagnosis explainBlame(const RangeTrials &trials, Experiment &experiment,
                         const Conclusion &conclusion) const {
    const std::string &base = given.origin.base;
    return explain({trials, experiment, given.context.rules, conclusion.result.positions[0],
                    conclusion.result.proof.value(), conclusion.passing, conclusion.failing,
                    conclusion.result.revertHelps, given.settings(),
                    !base.empty() && given.repository.tryResolve(base) ? base : "",
                    given.context.indexCache(), options.search.explain});
  }

  /// The verdict of another test, where this one passes the same control.
  std::optional<Verdict> share(const Job &job, Experiment &experiment) const {
    const RangeTrials trials(given.repository, given.range, job.check, job.finding->failure, {});
    CommitSeries series(trials, {}, seriesOptionsOf(options));
    follow(trials, experiment);
    for (const SearchResult &other : proven) {
      const Proof proof = other.proof.value();
      const bool revertCounts = series.canRevert(other.positions[0]) && other.revertHelps == true;
      // Where a second commit is in play, this test needs a search of its own.
      if (proof == Proof::Added || other.difference < 1 || other.superseded != 0 ||
          !other.later.empty() || (proof == Proof::Revert && !revertCounts))
        continue;
      const auto [passing, failing] = other.sides(given.range.size());
      Conclusion own = {.result = {Status::Found, other.positions, proof},
                        .passing = trials.of(passing).value(),
                        .failing = trials.of(failing).value()};
      if (!runControl(experiment, own.passing, own.failing, proof, 1, own.control))
        continue;
      Verdict verdict = named(own, given.range);
      verdict.diagnosis = explainBlame(trials, experiment, own);
      placeInRange(verdict, given.range);
      return verdict;
    }
    return std::nullopt;
  }

  /// Gallops back to a commit that passes, and searches from there.
  Verdict extendBackwards(const RangeTrials &failing, const Finding &finding,
                          Experiment &experiment, Verdict verdict) {
    const Check check = failing.at(0).check;
    std::string bad = failing.range.good().id;
    std::string reached = bad;
    for (size_t step = std::max<size_t>(failing.range.size(), 4);; step *= 2) {
      const Strings older =
          split(given.repository.git({"rev-list", "--first-parent",
                                      fmt::format("--max-count={}", step + 1), reached}),
                "\n");
      if (older.size() < 2) {
        verdict.probes = experiment.records();
        verdict.notes.push_back(
            fmt::format("No good end was found back to {}, where this clone's history starts.",
                        shortId(reached)));
        placeInRange(verdict, given.range);
        return verdict;
      }
      reached = older.back();
      const CommitRange range(given.repository, reached, bad);
      const RangeTrials trials(given.repository, range, check, experiment.failure, given.pinned);
      follow(trials, experiment);
      const Outcome outcome = experiment.observeSteadily(trials.at(0));
      announce(fmt::format("extending: {} is {}", shortId(reached), nameOf(outcome)));
      if (outcome == Outcome::Good || outcome == Outcome::Absent) {
        Verdict found = searchRange(trials, {finding.failure, finding.implementation}, experiment);
        found.notes.push_back(
            fmt::format("The given good end fails too, so the range was extended back to {}.",
                        shortId(reached)));
        return found;
      }
      if (outcome == Outcome::Bad && trials.at(0).check.identity() == check.identity())
        bad = reached;
    }
  }

  const Verdicts &given;
  const BisectOptions &options;
  std::vector<SearchResult> proven;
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
