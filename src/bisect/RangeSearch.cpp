#include "bisect/RangeSearch.h"

#include "bisect/InsideMerge.h"
#include "bisect/Notes.h"
#include "experiment/RunControl.h"
#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

Verdict named(const Conclusion &conclusion, const CommitRange &range) {
  Verdict verdict = conclusion.verdict();
  for (const size_t position : conclusion.result.positions)
    verdict.commits.push_back(summarise(range.changer(position)));
  for (const size_t position : conclusion.also)
    verdict.also.push_back(summarise(range.changer(position)));
  return verdict;
}

std::optional<double> narrowingSeconds(const BisectOptions &options, const Experiment &experiment) {
  if (options.search.narrow != "auto")
    return options.search.narrow == "always" ? std::optional(HUGE_VAL) : std::nullopt;
  // Nobody has prebuilt a part of a commit.
  return options.build.prebuilt.empty() ? spareSeconds(experiment) : 0;
}

} // namespace

void follow(const RangeTrials &trials, Experiment &experiment) {
  experiment.goodEndHasTest = trials.renamed.goodEndHasTest;
  experiment.formerNames = trials.renamed.formerNames;
}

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

double spareSeconds(const Experiment &experiment) {
  constexpr double least = 240;
  double seconds = 0;
  // The first build is no measure: it is paid once, whatever is searched.
  for (size_t index = 1; index < experiment.records().size(); ++index)
    seconds += experiment.records()[index].buildSeconds + experiment.records()[index].testSeconds;
  return std::max(least, seconds);
}

/// The failure as it shows here says more than a test's name, or a cut log.
std::vector<Suspect> RangeSearch::rank(const RangeTrials &trials, const Finding &finding,
                                       const Failure &shown) const {
  if (&trials.range == &given.range && !finding.suspects.empty() &&
      (finding.failure.kind != FailureKind::Unknown || shown.kind == FailureKind::Unknown))
    return finding.suspects;
  const Rules &rules = given.context.rules;
  const Tree tree = {given.repository, trials.range.bad().id};
  Mapper mapper(rules, tree, given.context.indexCache());
  const Subject subject = {trials.test, shown, {}, trials.isPinned()};
  return weighSuspects(gatherClues(subject, trials.range, tree, rules, mapper), trials.range);
}

Conclusion RangeSearch::conclude(const RangeTrials &trials, const Finding &finding,
                                 Experiment &experiment, BisectionOptions options) {
  const bool inGivenRange = &trials.range == &given.range;
  follow(trials, experiment);
  CommitSeries series(
      trials, [&](const Failure &shown) { return rank(trials, finding, shown); },
      seriesOptionsOf(given.options));
  options.confidence = given.options.search.confidence;
  options.announce = announce;
  if (inGivenRange && !proven.empty()) {
    const auto [passing, failing] = proven.back().sides(trials.range.size());
    options.first = {passing, failing};
  }
  Conclusion conclusion = bisect(series, experiment, options);
  if (inGivenRange && conclusion.result.status == Status::Found &&
      conclusion.result.proof != Proof::Replay)
    proven.push_back(conclusion.result);
  return conclusion;
}

void RangeSearch::explainBlame(const Conclusion &conclusion, const RangeTrials &trials,
                               Experiment &experiment, Verdict &verdict) {
  const SearchResult &result = conclusion.result;
  const BisectOptions &options = given.options;
  const std::string &guilty = verdict.commits.at(0).id;
  const std::string &base = given.origin.base;
  explain(
      {.trials = trials,
       .experiment = experiment,
       .rules = given.context.rules,
       .position = result.positions[0],
       .proof = result.proof.value(),
       .passing = conclusion.passing,
       .failing = conclusion.failing,
       .difference = result.difference,
       .revertHelps = result.revertHelps,
       .also = conclusion.also,
       .recipe = given.recipe(),
       .premergeBase = !base.empty() && given.repository.tryResolve(base) ? base : "",
       .knownHunks = hunks[guilty],
       .options = {.findsFirstPass = options.search.explain,
                   // One small input for each commit is enough.
                   .reduces = options.search.reduce && hunks[guilty].empty(),
                   .narrowingSeconds = narrowingSeconds(options, experiment),
                   .rebuildingSeconds = options.search.explain ? std::numeric_limits<double>::max()
                                                               : spareSeconds(experiment),
                   .runsNeighbours = foldersRun.emplace(guilty, dirName(trials.check.path)).second,
                   .indexCache = given.context.indexCache(),
                   .results = given.context.resultsFolder(),
                   .userBuild = options.buildDirectory}},
      verdict);
  if (!verdict.hunks.empty())
    hunks[guilty] = verdict.hunks;
}

void RangeSearch::explainOrGoInside(const Conclusion &conclusion, const RangeTrials &trials,
                                    const Finding &finding, Experiment &experiment,
                                    Verdict &verdict) {
  const size_t position = conclusion.result.positions[0];
  // Workers have only real commits, and premerge's merge stands for its pull request.
  const bool goesInside = trials.range[position].parents.size() > 1 &&
                          !trials.range.isBackwards() && given.origin.head.empty() &&
                          experiment.executor.takesPatches() &&
                          conclusion.result.proof != Proof::Replay;
  if (goesInside && searchInsideMerge(*this, trials, position, finding, experiment, verdict))
    return;
  explainBlame(conclusion, trials, experiment, verdict);
  if (const size_t with = conclusion.result.with; with != 0 && !verdict.diagnosis.value().with) {
    verdict.diagnosis->with = summarise(trials.range.changer(with));
    verdict.diagnosis->why += fmt::format(" It does so only together with {}, which is older.",
                                          shortId(verdict.diagnosis->with->id));
  }
}

Verdict RangeSearch::verdictOn(const Conclusion &conclusion, const RangeTrials &trials,
                               const Finding &finding, Experiment &experiment) {
  Verdict verdict = named(conclusion, trials.range);
  addNotes(conclusion, trials, experiment, finding, given, verdict);
  if (verdict.status == Status::Found) {
    explainOrGoInside(conclusion, trials, finding, experiment, verdict);
  } else if (conclusion.neverPassed) {
    // A cause other than these is settled by a run in which the test passes.
    Verdict blamed = named(conclusion, trials.range);
    blamed.status = Status::Found;
    blamed.proof = Proof::Added;
    blamed.neverPassed = false;
    explainOrGoInside(conclusion, trials, finding, experiment, blamed);
    const Cause cause = blamed.diagnosis.value_or(Diagnosis()).cause;
    if (cause != Cause::Regression && (cause != Cause::WrongTest || !blamed.patch.empty()))
      verdict = std::move(blamed);
  }
  if (!verdict.upstream && !verdict.byResolution)
    verdict.probes = experiment.records();
  placeInRange(verdict, trials.range);
  return verdict;
}

std::optional<Verdict> RangeSearch::share(const Job &job, Experiment &experiment) {
  const RangeTrials trials(given.repository, given.range, job.check, job.finding->failure, {});
  CommitSeries series(trials, {}, seriesOptionsOf(given.options));
  follow(trials, experiment);
  for (const SearchResult &other : proven) {
    const Proof proof = other.proof.value();
    const bool revertCounts = series.canRevert(other.positions[0]) && other.revertHelps == true;
    // Where a second commit is in play, this test needs a search of its own.
    if (proof == Proof::Added || other.difference < 1 || other.superseded != 0 || other.with != 0 ||
        !other.stillFailing.empty() || !other.later.empty() ||
        (proof == Proof::Revert && !revertCounts))
      continue;
    const auto [passing, failing] = other.sides(given.range.size());
    Conclusion own = {.result = {.status = Status::Found,
                                 .positions = other.positions,
                                 .proof = proof,
                                 .skippedLateCheck = other.skippedLateCheck},
                      .passing = trials.of(passing).value(),
                      .failing = trials.of(failing).value()};
    if (!runControl(experiment, own.passing, own.failing, /*hasPassingSide=*/true, 1, own.control))
      continue;
    Verdict verdict = named(own, given.range);
    explainBlame(own, trials, experiment, verdict);
    placeInRange(verdict, given.range);
    return verdict;
  }
  return std::nullopt;
}

} // namespace culprit
