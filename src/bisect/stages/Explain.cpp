// From the guilty commit to its cause, its hunks and a patch.

#include "bisect/Stages.h"

#include "locate/Suspects.h"
#include "log/Paths.h"
#include "sys/Progress.h"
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
          .reduces = options.search.reduce && at.lessons.learned[guilty].hunks.empty(),
          .narrowingSeconds = narrowing,
          .rebuildingSeconds = options.search.explain ? HUGE_VAL : at.spareSeconds(),
          .checkingSeconds = at.spareSeconds(),
          .isUncommitted = options.uncommitted && guilty == at.request.origin.bad,
          .indexCache = at.request.context.indexCache(),
          .results = at.request.context.resultsFolder(),
          .userBuild = options.buildDirectory,
          .keptChange = at.latest->change};
}

Strings failedTestsOf(const Request &request) {
  constexpr size_t mostTests = 500;
  const Tree tree = request.badEnd();
  Strings tests;
  for (const Finding &finding : request.findings)
    if (const Failure &failure = finding.failure;
        tests.size() < mostTests && !failure.test.empty() && failure.kind != FailureKind::Timeout)
      addOnce(tests, findTest(tree, request.context.rules, failure.test));
  return tests;
}

/// The report waits for the lines, the patch and the other failures, and the user need not.
void announceVerdict(const Case &at) {
  const auto &[trials, conclusion, change] = *at.latest;
  if (conclusion.neverPassed)
    return;
  const GitCommit &commit = trials.range.changer(at.latest->position());
  const Origin &origin = at.request.origin;
  // The ids of replayed commits, of premerge's merge and of uncommitted work are culprit's own.
  std::string name =
      (conclusion.failing.source.replayed ? "" : shortId(commit.id) + " ") + commit.subject;
  if (commit.id == origin.bad && (at.options().uncommitted || !origin.head.empty()))
    name = origin.head.empty() ? "your uncommitted work" : "the pull request";
  const char *harm = at.latest->change ? "made worse" : "broken";
  announce(fmt::format("found: {} is {} by {}", at.job.failure.title(),
                       trials.range.isBackwards() ? "fixed" : harm, name));
}

/// The history has a build that passed with the commit.
bool hasPassedOnBot(const Case &at, const std::string &commit) {
  const Repository &repository = at.request.repository;
  const auto &problem = at.request.findings.at(at.job.index).problem;
  return problem && std::ranges::any_of(problem->bots, [&](const BotHit &hit) {
           const auto good = hit.good.empty() ? std::nullopt : repository.tryResolve(hit.good);
           return good && isAncestor(repository, commit, *good);
         });
}

/// Corrected CHECK lines pass too where only this machine prints something else. So a bot must have
/// had the same output, or have failed from its first run of the test on; or no bot has run it yet.
bool failsElsewhereToo(const Case &at, const std::string &adding) {
  const Failure &logged = at.job.failure;
  const Failure *shown = at.experiment.failureIn(at.latest->conclusion.failing);
  if (!logged.actual.empty() && shown != nullptr && !shown->actual.empty())
    return stableText(logged.actual) == stableText(shown->actual);
  const bool isBadEnd = adding == at.request.origin.bad;
  return (logged.kind == FailureKind::FileCheck && (at.options().ends.good.empty() || isBadEnd)) ||
         (at.options().uncommitted && isBadEnd);
}

/// Any other cause is settled by a run in which the test passes as it was written.
bool showsThatItCanPass(const Case &at, const std::string &adding, const Explanation &explanation) {
  const Cause cause = explanation.diagnosis.value().cause;
  return cause != Cause::Regression && !hasPassedOnBot(at, adding) &&
         (cause != Cause::WrongTest ||
          (!explanation.patch.empty() && failsElsewhereToo(at, adding)));
}

StageResult explainGuiltyCommit(const Case &at) {
  const auto &[trials, conclusion, change] = *at.latest;
  const SearchResult &result = conclusion.result;
  const std::string &guilty = trials.range.changer(at.latest->position()).id;
  const std::string &base = at.request.origin.base;
  announceVerdict(at);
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
               // Each step of a number has its own patch, and only the largest is made.
               .also = at.latest->change ? std::vector<size_t>() : conclusion.also,
               .recipe = *at.experiment.termsFor(conclusion.failing).recipe,
               .premergeBase = !base.empty() && trials.repository.tryResolve(base) ? base : "",
               .failedTests = failedTestsOf(at.request),
               .learned = at.lessons.learned[guilty],
               .options = explainOptionsFor(at, guilty)},
              conclusion.diagnosis);
  if (!explained.hunks.empty())
    at.lessons.learned[guilty].hunks = explained.hunks;
  if (const auto &replayed = conclusion.failing.source.replayed) {
    if (!explained.patch.empty())
      explained.patchBase = replayed->end;
    if (explained.update && !explained.update->patch.empty())
      explained.update->patchBase = replayed->end;
  }
  if (Diagnosis &diagnosis = explained.diagnosis.value(); result.with != 0 && !diagnosis.with) {
    diagnosis.with = summarise(trials.range.changer(result.with));
    diagnosis.why += fmt::format(" It does so only together with {}, which is older.",
                                 shortId(diagnosis.with->id));
  }
  const bool blamesNobody = conclusion.neverPassed && !showsThatItCanPass(at, guilty, explained);
  return {nullptr, [explained, blamesNobody](Verdict &verdict) {
            if (blamesNobody) {
              verdict.notes.emplace_back(
                  "This commit adds the test, which fails there and on the code before it. Either "
                  "the test is wrong, or this machine or this configuration lacks something that "
                  "it needs.");
              if (explained.diagnosis.value().cause == Cause::WrongTest && !explained.patch.empty())
                verdict.notes.push_back(fmt::format(
                    "It passes here with the CHECK lines in {}, which are right only if other "
                    "machines print the same.",
                    explained.patchFile));
              return;
            }
            if (std::exchange(verdict.neverPassed, false)) {
              verdict.status = Status::Found;
              verdict.proof = Proof::Added;
            }
            const auto ofCommand = verdict.reduction;
            static_cast<Explanation &>(verdict) = static_cast<const Explanation &>(explained);
            verdict.reduction = ofCommand ? ofCommand : explained.reduction;
            append(verdict.notes, explained.notes);
          }};
}

} // namespace

constexpr Stage explainStage = {
    [](const Case &at) { return at.latest && at.latest->conclusion.singlesOut(); },
    explainGuiltyCommit};

} // namespace culprit
