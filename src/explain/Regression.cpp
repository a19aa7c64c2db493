#include "explain/Causes.h"

#include <fmt/core.h>

namespace culprit {

std::optional<Diagnosis> checkRegression(const Blame &blame) {
  constexpr size_t mostLines = 80;
  const RangeTrials &trials = blame.trials;
  Diagnosis diagnosis = {Cause::Regression, "The commit breaks the build.",
                         blame.revertHelps.value_or(true)
                             ? "Revert the commit, or mend what it broke."
                             : "Mend what the commit broke."};
  if (!trials.check.runsTest())
    return diagnosis;
  diagnosis.why = blame.proof == Proof::Added ? "The commit adds a test that fails."
                                              : "The test's result changes with this commit.";
  if (blame.failure().kind == FailureKind::FileCheck)
    diagnosis.fix += fmt::format(
        " If the new output is right, {} {} instead.",
        trials.test.generatedBy.empty() ? "update" : "run " + trials.test.generatedBy + " on",
        trials.check.path);
  if (blame.proof == Proof::Added)
    return diagnosis;
  if (const auto outputs = outputsOf(blame.passing, blame)) {
    const std::string diff = unifiedDiff(outputs->first, outputs->second, 2);
    const auto lines = splitLines(diff);
    for (size_t index = 0; index < std::min(lines.size(), mostLines); ++index)
      diagnosis.diff.append(lines[index]).append("\n");
    if (lines.size() > mostLines)
      diagnosis.diff += fmt::format("({} more lines)\n", lines.size() - mostLines);
  }
  if (blame.findsFirstPass)
    diagnosis.firstPass = firstDifferingPass(blame);
  return diagnosis;
}

} // namespace culprit
