#include "bisect/Bisection.h"

#include "text/Display.h"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

namespace culprit {
namespace {

std::string describeControl(const std::vector<ProbeRecord> &sides) {
  Strings parts;
  for (const ProbeRecord &side : sides) {
    const std::string label = labelOf(side.commit, side.reverted, side.experiment);
    const std::string runs = countOf(side.runs, "run");
    if (side.outcome == Outcome::Untestable)
      parts.push_back(fmt::format("{} could not be tested ({})", label, side.reason));
    else if (side.value)
      parts.push_back(fmt::format("{} gave {} in {}", label, formatNumber(*side.value), runs));
    else
      parts.push_back(fmt::format("{} failed {} of {}", label, side.failures, runs));
  }
  return join(parts, ", and ");
}

std::string contradiction(const std::vector<ProbeRecord> &sides) {
  return fmt::format(
      "in the control {}; the environment changed between runs, or the test is flaky",
      describeControl(sides));
}

std::vector<size_t> everyPosition(size_t last) {
  std::vector<size_t> positions(last);
  std::iota(positions.begin(), positions.end(), 1);
  return positions;
}

/// One pass from the bad end to the control.
class Attempt {
public:
  Attempt(Series &series, Experiment &experiment, const BisectionOptions &options, bool wary)
      : series(series), experiment(experiment), options(options), last(series.size()),
        oracle(series, experiment, options.announce, options.mostSeconds), wary(wary),
        searching{.confidence = options.confidence,
                  .deterministic = !experiment.mayFlake(series.trialAt(last)),
                  .first = options.first,
                  .steadyOnly = options.steadyOnly} {}

  /// `doubtsGoodEnd` is set once the journal has shown the good end to fail.
  void search(bool &doubtsGoodEnd) {
    for (const State &state :
         experiment.runAhead([&] { return series.candidates(experiment); },
                             [&](const State &one) { return series.trialOf(one).value(); }))
      searching.first.push_back(state);
    badEnd = experiment.reproduce(series.trialAt(last), wary && !searching.deterministic
                                                            ? Patience::Long
                                                            : searching.patienceAtEnds());
    doubtsGoodEnd = doubtsGoodEnd || experiment.lookUp(series.trialAt(0)) == Outcome::Bad;
    if (doubtsGoodEnd)
      searching.first.insert(searching.first.begin(), {0});
    const bool fails = badEnd.failures > 0 && keepsFailing();
    if (fails)
      candidates = series.candidates(experiment);
    oracle.finished({last}, last);
    if (!fails)
      return;
    conclusion.result = culprit::search(candidates, badEnd, oracle, searching);
    if (conclusion.result.status != Status::Found)
      return;
    const auto [passing, failing] = conclusion.result.sides(last);
    conclusion.passing = series.trialOf(passing).value();
    conclusion.failing = series.trialOf(failing).value();
    if (conclusion.result.proof != Proof::Added)
      return;
    const auto older = series.newTestOnParent(failing.position);
    conclusion.neverPassed = !older || experiment.observeSteadily(*older) != Outcome::Good;
    if (!conclusion.neverPassed)
      conclusion.passing = *older;
  }

  /// A verdict that names no commit may not rest on remembered runs, or on a sparse checkout.
  /// Returns whether it did, and those runs are forgotten.
  bool forgetDoubtfulRuns() {
    const SearchResult &result = conclusion.result;
    std::vector<size_t> decisive = {0, last};
    if (result.status == Status::Ambiguous) {
      decisive = result.positions;
      decisive.push_back(result.positions.front() - 1);
    }
    const bool wasSparse = experiment.distrust(Doubt::SparseCheckout);
    bool forgot = wasSparse;
    for (const size_t position : decisive) {
      const Trial trial = series.trialAt(position);
      if (const ProbeRecord *record = experiment.recordOf(trial);
          record != nullptr && (record->remembered || wasSparse)) {
        experiment.forget(trial);
        forgot = true;
      }
    }
    return forgot;
  }

  /// A test that has never passed here may only lack something that was not built. Returns whether
  /// it did. A new test that fails as the log says lacks nothing.
  bool lackedDependency(const Failure &logged) {
    const bool failsAtBothEnds = conclusion.result.status == Status::AlreadyFailing;
    const Trial trial = failsAtBothEnds ? series.trialAt(0) : conclusion.failing;
    const bool isInDoubt =
        failsAtBothEnds || (conclusion.neverPassed && logged.kind == FailureKind::Unknown);
    if (!isInDoubt || !trial.check.hasTestFile() || !std::isinf(options.mostSeconds) ||
        std::ranges::count(experiment.records(), Outcome::Good, &ProbeRecord::outcome) > 0)
      return false;
    const Failure *shown = experiment.failureIn(trial);
    // A suite's dependencies can take an hour to build, so a failure that is just the log's has to
    // reach for one of them first.
    const bool isAsLogged =
        !wary && hasDetails(logged) && shown != nullptr && haveSameDetails(logged, *shown);
    if (!experiment.distrust(isAsLogged ? Doubt::UnbuiltFiles : Doubt::FewTools) ||
        experiment.judge(experiment.runNow({trial})[0]).outcome == Outcome::Bad)
      return false;
    if (options.announce)
      options.announce("That changes the result, so the search starts again.");
    experiment.forgetAll();
    return true;
  }

  void lookForStaleOutput() {
    if (conclusion.result.status != Status::NotReproduced || badEnd.passes == 0)
      return;
    // A replay that once passed may fail now, and so is never taken from the journal.
    experiment.forgetUnobserved();
    auto stale = series.findStaleOutput(experiment);
    if (!stale)
      return;
    conclusion.diagnosis = stale->diagnosis;
    conclusion.result = stale->position == 0
                            ? SearchResult{Status::Ambiguous, everyPosition(last)}
                            : SearchResult{Status::Found, {stale->position}, Proof::Replay};
    conclusion.passing = std::move(stale->passing);
    conclusion.failing = std::move(stale->failing);
  }

  /// A sentence on why the conclusion does not stand, or "".
  std::string control() {
    const SearchResult &result = conclusion.result;
    if (result.status == Status::Found) {
      const std::string doubt = doubtOfBlame();
      return doubt.empty() ? ""
                           : fmt::format("A search pointed at {}, but {}.",
                                         series.trialAt(result.positions[0]).label(), doubt);
    }
    if (result.status != Status::AlreadyFailing && result.status != Status::Flaky)
      return "";
    const ControlResult ends = differ(series.trialAt(0), series.trialAt(last),
                                      result.status == Status::Flaky ? result.failureRate : 1);
    conclusion.control = ends.sides;
    return ends.holds ? fmt::format("Both ends seemed to fail, but {}.", contradiction(ends.sides))
                      : "";
  }

  Conclusion conclusion;

private:
  /// A machine that has healed looks like a rare flake, whose search takes thousands of runs.
  bool keepsFailing() {
    const Tally atFirst = badEnd;
    if (!atFirst.isFlaky() || options.steadyOnly)
      return true;
    while (badEnd.failures == atFirst.failures && !searching.isExhausted(badEnd))
      badEnd.add(oracle.run({last}));
    if (badEnd.failures > atFirst.failures || badEnd.runs() < searching.mostRuns)
      return true;
    conclusion.notes.push_back(
        fmt::format("The bad end failed {} of its first {} runs, and none of the next {}. Either "
                    "the machine changed, or the failure is too rare to bisect.",
                    atFirst.failures, atFirst.runs(), badEnd.runs() - atFirst.runs()));
    return false;
  }

  ControlResult differ(const Trial &passing, const Trial &failing, double difference) {
    ControlResult control =
        runControl(experiment, conclusion.neverPassed ? std::nullopt : std::optional(passing),
                   failing, difference);
    if (options.announce)
      options.announce("control: " + describeControl(control.sides));
    return control;
  }

  std::string doubtOfBlame() {
    const SearchResult &result = conclusion.result;
    const Trial &passing = conclusion.passing;
    const ControlResult control = differ(passing, conclusion.failing, result.difference);
    conclusion.control = control.sides;
    if (!control.holds)
      return contradiction(control.sides);
    conclusion.measured = control.measured;
    if (control.hasEqualTools && !series.inputsDiffer(passing, conclusion.failing))
      return "both sides have the same programs and the same test, so that commit is innocent";
    for (const State &state : result.stillFailing)
      if (const ControlResult later =
              differ(passing, series.trialOf(state).value(), result.difference);
          !later.holds)
        return contradiction(later.sides);
    confirmLaterCulprits();
    return "";
  }

  void confirmLaterCulprits() {
    // Each may break the test in a way of its own.
    Judge &judge = experiment.question.judge;
    const Judge usual =
        std::exchange(judge, searching.deterministic || judge != sameFailure ? judge : anyFailure);
    for (const LaterCulprit &next : conclusion.result.later) {
      const ControlResult control = differ(series.trialOf(next.passing).value(),
                                           series.trialOf(next.failing).value(), next.difference);
      if (!control.holds)
        break;
      conclusion.also.push_back(next.position);
      conclusion.control.insert(conclusion.control.end(), control.sides.begin(),
                                control.sides.end());
    }
    judge = usual;
  }

  Series &series;
  Experiment &experiment;
  const BisectionOptions &options;
  size_t last;
  SeriesOracle oracle;
  /// An earlier attempt was misled.
  bool wary;
  SearchOptions searching;
  Tally badEnd;
  std::vector<Candidate> candidates;
};

} // namespace

Verdict Conclusion::verdict() const {
  Verdict verdict = {.status = result.status,
                     .proof = neverPassed ? std::nullopt : result.proof,
                     .confidence = neverPassed ? 0 : result.confidence,
                     .failureRate = result.failureRate,
                     .notes = notes,
                     .control = control,
                     .neverPassed = neverPassed,
                     .laterUnchecked = result.skippedLateCheck};
  verdict.diagnosis = diagnosis;
  return verdict;
}

Conclusion bisect(Series &series, Experiment &experiment, const BisectionOptions &options) {
  Strings doubts;
  bool doubtsGoodEnd = false;
  const Failure logged = experiment.question.failure;
  bool lackedDependency = false;
  for (;; experiment.startAgain()) {
    Attempt attempt(series, experiment, options, /*wary=*/!doubts.empty());
    Conclusion &conclusion = attempt.conclusion;
    attempt.search(doubtsGoodEnd);
    if (conclusion.result.status != Status::Found && attempt.forgetDoubtfulRuns()) {
      if (options.announce)
        options.announce("No commit is blamed so far, so the decisive trials are run again.");
      continue;
    }
    if (!lackedDependency && attempt.lackedDependency(logged)) {
      lackedDependency = true;
      doubtsGoodEnd = false;
      continue;
    }
    attempt.lookForStaleOutput();
    const std::string doubt = attempt.control();
    if (doubt.empty()) {
      conclusion.notes.insert(conclusion.notes.begin(), doubts.begin(), doubts.end());
      if (conclusion.neverPassed)
        conclusion.result.status = Status::Ambiguous;
      return conclusion;
    }
    doubts.push_back(doubt);
    if (doubts.size() == options.mostMisled)
      return {.result = {Status::Ambiguous, everyPosition(series.size())},
              .notes = doubts,
              .misledAt = conclusion.singlesOut() ? conclusion.result.positions[0] : 0};
    if (options.announce)
      options.announce("The control does not confirm the search, which starts again.");
    experiment.forgetAll();
    experiment.distrust(Doubt::EarlierBuilds);
  }
}

} // namespace culprit
