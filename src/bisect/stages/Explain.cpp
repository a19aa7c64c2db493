// From the guilty commit to its cause, its hunks and a patch.

#include "bisect/Stages.h"

#include "locate/Suspects.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

ExplainOptions explainOptionsFor(const Case &at, const std::string &guilty) {
  const BisectOptions &options = at.options();
  std::optional<double> narrowing;
  if (options.search.narrow == "always")
    narrowing = HUGE_VAL;
  else if (options.search.narrow == "auto") // nobody has prebuilt a part of a commit
    narrowing = options.build.prebuilt.empty() ? at.spareSeconds() : 0;
  return {.findsFirstPass = options.search.explain,
          // One small input for each commit is enough.
          .reduces = options.search.reduce && at.lessons.hunks[guilty].empty(),
          .narrowingSeconds = narrowing,
          .rebuildingSeconds = options.search.explain ? HUGE_VAL : at.spareSeconds(),
          .runsNeighbours =
              at.lessons.foldersRun.emplace(guilty, dirName(at.job.check.path)).second,
          .indexCache = at.request.context.indexCache(),
          .results = at.request.context.resultsFolder(),
          .userBuild = options.buildDirectory};
}

/// Any other cause is settled by a run in which the test passes.
bool showsThatItCanPass(const Explanation &explanation) {
  const Cause cause = explanation.diagnosis.value().cause;
  return cause != Cause::Regression && (cause != Cause::WrongTest || !explanation.patch.empty());
}

StageResult explainGuiltyCommit(const Case &at) {
  const auto &[trials, conclusion] = *at.latest;
  const SearchResult &result = conclusion.result;
  const std::string &guilty = trials.range.changer(at.latest->position()).id;
  const std::string &base = at.request.origin.base;
  Explained explained =
      explain({.trials = trials,
               .experiment = at.experiment,
               .rules = at.request.context.rules,
               .position = at.latest->position(),
               .proof = result.proof.value(),
               .passing = conclusion.passing,
               .failing = conclusion.failing,
               .difference = result.difference,
               .revertHelps = result.revertHelps,
               .also = conclusion.also,
               .recipe = *at.experiment.termsFor(conclusion.failing).recipe,
               .premergeBase = !base.empty() && trials.repository.tryResolve(base) ? base : "",
               .knownHunks = at.lessons.hunks[guilty],
               .options = explainOptionsFor(at, guilty)},
              conclusion.diagnosis);
  if (!explained.hunks.empty())
    at.lessons.hunks[guilty] = explained.hunks;
  if (const auto &replayed = conclusion.failing.source.replayed;
      replayed && !explained.patch.empty())
    explained.patchBase = replayed->end;
  if (Diagnosis &diagnosis = explained.diagnosis.value(); result.with != 0 && !diagnosis.with) {
    diagnosis.with = summarise(trials.range.changer(result.with));
    diagnosis.why += fmt::format(" It does so only together with {}, which is older.",
                                 shortId(diagnosis.with->id));
  }
  return {nullptr, [explained](Verdict &verdict) {
            if (verdict.neverPassed && !showsThatItCanPass(explained)) {
              verdict.notes.emplace_back(
                  "This commit adds the test, which fails there and on the code before it. Either "
                  "the test "
                  "is wrong, or this machine or this configuration lacks something that it needs.");
              return;
            }
            if (std::exchange(verdict.neverPassed, false)) {
              verdict.status = Status::Found;
              verdict.proof = Proof::Added;
            }
            static_cast<Explanation &>(verdict) = static_cast<const Explanation &>(explained);
            append(verdict.notes, explained.notes);
          }};
}

} // namespace

constexpr Stage explainStage = {
    [](const Case &at) { return at.latest && at.latest->conclusion.singlesOut(); },
    explainGuiltyCommit};

} // namespace culprit
