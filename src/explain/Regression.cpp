#include "explain/Causes.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// To follow "The commit".
const char *whatChanged(const Blame &blame) {
  if (!blame.trials.check.runsTest())
    return "breaks the build";
  if (blame.proof == Proof::Added)
    return "adds a test that fails";
  if (blame.difference < 1)
    return "makes the test fail more often";
  switch (blame.failure().kind) {
  case FailureKind::Crash:
    return "makes the tool crash";
  case FailureKind::Sanitizer:
    return "makes a sanitizer stop the tool";
  case FailureKind::Timeout:
    return "makes the test run out of time";
  case FailureKind::FileCheck:
    return "changes the tool's output, and the test expects the old one";
  default:
    return blame.trials.check.command.empty() ? "changes the test's result"
                                              : "makes the command fail";
  }
}

} // namespace

std::string adviceOnRegression(const Blame &blame, bool mayRevert) {
  const bool isOwn = blame.options.isUncommitted;
  std::string advice =
      mayRevert ? "Revert the commit, or mend what it broke." : "Mend what the commit broke.";
  if (isOwn)
    advice = "Mend the guilty lines of your change.";
  if (const LitTest &test = blame.trials.test; blame.failure().kind == FailureKind::FileCheck)
    advice +=
        fmt::format(" Only {} can judge whether the new output is right; if it is, {} {} instead.",
                    isOwn ? "you" : "its author",
                    test.generatedBy.empty() ? "update" : "run " + test.generatedBy + " on",
                    blame.trials.check.path);
  return advice;
}

std::optional<SettledCause> checkRegression(const Blame &blame) {
  const RangeTrials &trials = blame.trials;
  const Failure &failure = blame.failure();
  Diagnosis diagnosis = {Cause::Regression,
                         fmt::format("{} {}.",
                                     blame.options.isUncommitted ? "Your change" : "The commit",
                                     whatChanged(blame)),
                         adviceOnRegression(blame, blame.revertHelps.value_or(true))};
  if (!trials.check.runsTest() || blame.proof == Proof::Added)
    return SettledCause{diagnosis};

  // What a tool that died did not get to print says nothing.
  const bool died = failure.kind == FailureKind::Crash || failure.kind == FailureKind::Sanitizer;
  if (const auto outputs = died ? std::nullopt : outputsOf(blame.passing, blame))
    diagnosis.diff = readableDifference(outputs->first, outputs->second,
                                        patternOf(failure.expected), blame.rules);
  if (blame.options.findsFirstPass && trials.check.hasTestFile())
    diagnosis.firstPass =
        firstDifferingPass(blame, blame.testOf(blame.failing), failure.runLine).name;
  return SettledCause{diagnosis};
}

} // namespace culprit
