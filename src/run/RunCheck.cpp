// Runs a check, and reads the number that it measures.

#include "run/Check.h"

#include "log/RunOutputs.h"
#include "run/Numbers.h"
#include "run/TestRunner.h"
#include "sys/Subprogram.h"
#include <fmt/format.h>

namespace culprit {
namespace {

Numbers numbersInRun(const RunResult &result, const Check &check, const Rules &rules) {
  Strings outputs;
  if (check.hasTestFile())
    for (RunOutput &line : outputsByRunLine(result.output, rules))
      outputs.push_back(std::move(line.text));
  else
    outputs = {result.output};
  Numbers numbers = numbersIn(outputs, check.measure, rules);
  if (numbers.contains(check.measure) || check.measure == printedMeasure)
    return numbers;
  for (const auto &[name, text] : result.leftovers)
    outputs.push_back(text);
  return numbersIn(outputs, check.measure, rules);
}

} // namespace

RunResult runCheck(const Check &check, const TestRunner &runner) {
  if (check.measure.empty() || runner.site.tracing)
    return check.kind->run(check, runner);
  const bool isUsed = isResource(check.measure);
  BuildSite site = runner.site;
  if (isUsed)
    fs::remove(site.resources = site.scratch / "resources");
  RunResult result =
      check.kind->run(check, {site, runner.recipe, runner.rules, runner.programs, runner.installed,
                              runner.capture || !isUsed, runner.seed});
  // A test that expects other registers has printed its own all the same.
  const bool onlyExpectsOtherwise = !isUsed && result.kind == RunResult::Kind::Failed &&
                                    std::ranges::all_of(result.failures, [](auto &one) {
                                      return one.kind == FailureKind::FileCheck;
                                    });
  if (result.kind != RunResult::Kind::Passed && !onlyExpectsOtherwise)
    return result;
  result.numbers = isUsed ? numbersOf(readResources(site.resources), check.measure)
                          : numbersInRun(result, check, runner.rules);
  result.failures.clear();
  result.expected = false;
  result.kind = RunResult::Kind::Passed;
  if (!result.numbers.contains(check.measure)) {
    result.numbers.clear();
    result.kind = RunResult::Kind::Untestable;
    result.reason = check.measure == printedMeasure
                        ? "it prints no number"
                        : fmt::format("its output has no number for {}", check.measure);
  }
  if (!runner.capture)
    result.leftovers.clear();
  return result;
}

} // namespace culprit
