// A test of the log that the commit also breaks will get its verdict. So this keeps only those that
// show the log's own failure, and pass a control.

#include "bisect/Stages.h"

#include "culprit/support/Error.h"
#include "search/Control.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {
namespace {

/// Adds one run of each test to its control. A test that comes to no end is dropped.
void runEachOnce(const Case &at, bool failingSide, std::map<std::string, Control> &open) {
  const Conclusion &proof = at.latest->conclusion;
  Trial trial = failingSide ? proof.failing : proof.passing;
  trial.check = {.kind = &litTestsCheck};
  for (const auto &[test, control] : open)
    trial.check.tests.push_back(test);
  // One run is cut short after a while, so the rest go into the next.
  for (size_t left = SIZE_MAX; !trial.check.tests.empty() && trial.check.tests.size() < left;) {
    left = trial.check.tests.size();
    const RunResult result = at.experiment.runNow({trial}).front();
    for (const auto &[test, passed] : result.passed) {
      open.at(test).add(failingSide, {passed ? Outcome::Good : Outcome::Bad});
      std::erase(trial.check.tests, test);
    }
  }
  for (const std::string &test : trial.check.tests)
    open.erase(test);
}

/// The control of each test, from runs of all of them at once. Returns those for which it holds.
Strings controlAtOnce(const Case &at, const Strings &tests) {
  std::map<std::string, Control> open;
  for (const std::string &test : tests)
    open.try_emplace(test, 1, /*deterministic=*/false, /*hasPassingSide=*/true);
  Strings held;
  while (!open.empty()) {
    for (const bool failingSide : open.begin()->second.nextRuns())
      runEachOnce(at, failingSide, open);
    std::erase_if(open, [&](const auto &entry) {
      addOnce(held, entry.second.holds() ? entry.first : "");
      return entry.second.nextRuns().empty();
    });
  }
  return held;
}

/// Those of the tests that show their own failure, and pass a control.
Strings confirmed(const Case &at, const std::map<std::string, Signature> &logged) {
  Strings shown;
  for (const auto &[test, signature] : logged) {
    Trial trial = at.latest->conclusion.failing;
    trial.check = {.path = test};
    if (at.experiment.runNow({trial}).front().outcomeFor(signature) == Outcome::Bad)
      shown.push_back(test);
  }
  return controlAtOnce(at, shown);
}

void keepConfirmedFailures(const Case &at, Verdict &verdict) {
  if (verdict.alsoBreaks.empty() || !verdict.builtCommit.empty())
    return;
  std::map<std::string, Signature> logged;
  for (const Finding &finding : at.request.findings)
    if (const Failure &failure = finding.failure; !failure.test.empty())
      if (const std::string test =
              findTest(at.request.badEnd(), at.request.context.rules, failure.test);
          isIn(test, verdict.alsoBreaks))
        logged.emplace(test, failure.signature);
  const char *why = "but not steadily or not as in the log";
  try {
    for (const std::string &test : confirmed(at, logged))
      logged.erase(test);
  } catch (const Interrupted &) {
    why = "but their control was cut short";
  }
  Strings dropped;
  for (const auto &[test, signature] : logged) {
    std::erase(verdict.alsoBreaks, test);
    dropped.push_back(test);
  }
  if (!dropped.empty())
    verdict.notes.push_back(fmt::format("These tests failed with the commit too, {}: {}.", why,
                                        shorten(join(dropped, ", "), 400)));
}

} // namespace

constexpr Stage otherFailuresStage = {
    [](const Case &at) { return at.latest && !at.options().unattended; },
    [](const Case &at) {
      return StageResult{nullptr, [&at](Verdict &verdict) { keepConfirmedFailures(at, verdict); }};
    }};

} // namespace culprit
