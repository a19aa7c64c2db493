// What is particular to a commit that makes a number worse.

#include "explain/Causes.h"

#include "log/RunOutputs.h"
#include "run/Numbers.h"

namespace culprit {

int Blame::runLine() const {
  const auto &threshold = experiment.question.threshold;
  if (!threshold)
    return failure().runLine;
  const std::vector<RunLine> lines = testOf(failing).runLines;
  const auto before = outputsByRunLine(experiment.capture(passing).output, rules);
  const auto after = outputsByRunLine(experiment.capture(failing).output, rules);
  const auto numbersAt = [&](const RunOutput &output) {
    return numbersIn({output.text}, threshold->measure, rules)[threshold->measure];
  };
  for (size_t index = 0; index < std::min({lines.size(), before.size(), after.size()}); ++index)
    if (!isResource(threshold->measure) && numbersAt(before[index]) != numbersAt(after[index]))
      return lines[index].line;
  return lines.empty() ? 0 : lines[0].line;
}

SettledCause explainNumber(const Blame &blame, Diagnosis known) {
  if (!blame.trials.check.hasTestFile() || isResource(blame.trials.check.measure))
    return {known};
  const FirstPass first = firstDifferingPass(blame, blame.testOf(blame.failing), blame.runLine());
  known.firstPass = first.name;
  known.diff = first.diff;
  return {known};
}

std::optional<double> numberWithPatch(const Blame &blame, const Overlay &files) {
  const Trial patched = blame.badEnd().with({.files = files}, "with the patch");
  blame.experiment.observe(patched);
  return blame.experiment.recordOf(patched)->value;
}

} // namespace culprit
