#include "explain/Causes.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string whatChanged(const Blame &blame) {
  const Failure &failure = blame.failure();
  if (!blame.trials.check.runsTest())
    return "The commit breaks the build.";
  if (blame.proof == Proof::Added)
    return "The commit adds a test that fails.";
  if (blame.difference < 1)
    return "The commit makes the test fail more often.";
  switch (failure.kind) {
  case FailureKind::Crash:
    return "The commit makes the tool crash.";
  case FailureKind::Sanitizer:
    return "The commit makes a sanitizer stop the tool.";
  case FailureKind::Timeout:
    return "The commit makes the test run out of time.";
  case FailureKind::FileCheck:
    return "The commit changes the tool's output, and the test expects the old one.";
  default:
    return "The test's result changes with this commit.";
  }
}

} // namespace

std::optional<SettledCause> checkRegression(const Blame &blame) {
  const RangeTrials &trials = blame.trials;
  const Failure &failure = blame.failure();
  Diagnosis diagnosis = {Cause::Regression, whatChanged(blame),
                         blame.revertHelps.value_or(true)
                             ? "Revert the commit, or mend what it broke."
                             : "Mend what the commit broke."};
  if (failure.kind == FailureKind::FileCheck)
    diagnosis.fix += fmt::format(
        " Only its author can judge whether the new output is right; if it is, {} {} instead.",
        trials.test.generatedBy.empty() ? "update" : "run " + trials.test.generatedBy + " on",
        trials.check.path);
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
