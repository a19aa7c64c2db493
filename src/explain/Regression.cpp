#include "explain/Causes.h"

#include <fmt/core.h>

namespace culprit {

std::optional<Diagnosis> checkRegression(const Conviction &conviction) {
  constexpr size_t mostLines = 80;
  const Inquiry &inquiry = conviction.inquiry;
  Diagnosis diagnosis = {Cause::Regression, "The commit breaks the build.", "Fix or revert it."};
  if (!inquiry.check.runsTest())
    return diagnosis;
  diagnosis.why = conviction.proof == Proof::Added ? "The commit adds a test that fails."
                                                   : "The test's result changes with this commit.";
  if (conviction.failure().kind == FailureKind::FileCheck)
    diagnosis.fix = fmt::format(
        "Fix or revert it; or, if the new output is right, {} {}.",
        inquiry.test.generatedBy.empty() ? "update" : "run " + inquiry.test.generatedBy + " on",
        inquiry.check.path);
  if (conviction.proof == Proof::Added)
    return diagnosis;
  if (const auto outputs = outputsOf(conviction.passing, conviction)) {
    const std::string diff = unifiedDiff(outputs->first, outputs->second, 2);
    const auto lines = splitLines(diff);
    for (size_t index = 0; index < std::min(lines.size(), mostLines); ++index)
      diagnosis.diff.append(lines[index]).append("\n");
    if (lines.size() > mostLines)
      diagnosis.diff += fmt::format("({} more lines)\n", lines.size() - mostLines);
  }
  if (conviction.explain)
    diagnosis.firstPass = firstDifferingPass(conviction);
  return diagnosis;
}

} // namespace culprit
