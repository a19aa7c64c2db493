#include "bisect/BisectReport.h"

#include "bisect/Bisection.h"
#include "experiment/ToolchainExecutor.h"
#include "sys/Progress.h"

#include "bisect/Jobs.h"
#include "bisect/isolate/Isolate.h"
#include "bisect/measure/Steps.h"
#include "run/TestRunner.h"
#include <fmt/format.h>

namespace culprit {
namespace {

class ToolchainSeries : public Series {
public:
  ToolchainSeries(Strings toolchains, Check check)
      : toolchains(std::move(toolchains)), check(std::move(check)) {}

  size_t size() const override { return toolchains.size() - 1; }
  std::optional<Trial> trialOf(const State &state) override {
    const std::string &toolchain = toolchains[state.position];
    return Trial{
        .configuration = {.toolchain = toolchain}, .check = check, .experiment = toolchain};
  }
  std::vector<Candidate> candidates(Experiment & /*experiment*/) override {
    return std::vector<Candidate>(toolchains.size());
  }

private:
  Strings toolchains;
  Check check;
};

} // namespace

Bisected bisectToolchains(const Context &context, const BisectOptions &options, Report report) {
  const bool hasTest = options.tests.size() == 1 && fs::is_regular_file(options.tests[0]);
  if (options.toolchains.size() < 2 || (!hasTest && !options.commandCheck))
    throw Error("--toolchain needs at least two toolchains, oldest first, and --run or one --test "
                "that is a file");
  for (const std::string &toolchain : options.toolchains)
    if (!fs::is_directory(toolchain))
      throw Error(fmt::format("--toolchain {} is not a folder; give an install prefix or its bin/",
                              toolchain));
  Check check =
      hasTest ? Check{&litTestCheck, fs::absolute(options.tests[0])} : *options.commandCheck;
  check.measure = options.measure;
  const Failure asked = failureAskedFor(options, hasTest ? options.tests[0] : "");
  ToolchainSeries series(options.toolchains, check);
  ToolchainExecutor executor(options.build, context.rules,
                             context.workDirectory / "toolchain-logs");
  Journal journal;
  Experiment experiment(executor, journal,
                        {report.findings.empty() ? asked : report.findings[0].failure}, false);
  const BisectionOptions how = {.confidence = options.search.confidence, .announce = announce};
  const MeasuredConclusion measured =
      check.measure.empty()
          ? MeasuredConclusion{bisect(series, experiment, how), {}, experiment.records()}
          : bisectNumber(series, experiment, context.rules, LeastChange::parse(options.threshold),
                         how);
  const Conclusion &conclusion = measured.conclusion;
  const Failure &failure = experiment.question.failure;
  Verdict verdict = conclusion.verdict();
  verdict.probes = measured.probes;
  for (const size_t position : conclusion.result.positions)
    verdict.toolchains.push_back(options.toolchains[position]);
  if (!check.measure.empty()) {
    addMeasurement(
        measured, /*isFix=*/false,
        [&](MeasuredStep &step) { step.toolchain = options.toolchains[step.position]; }, verdict);
    if (verdict.diagnosis)
      verdict.diagnosis->fix =
          "To find the commit, bisect between these two releases in a checkout.";
    verdict.rangeSize = series.size();
    for (ProbeRecord &probe : verdict.probes)
      probe.positions = {static_cast<size_t>(
          std::ranges::find(options.toolchains, probe.experiment) - options.toolchains.begin())};
  }
  if (verdict.status == Status::AlreadyFailing && !hasTest)
    refuseMistypedCommand(check, failure);

  Compilers compilers = {context,
                         options,
                         check,
                         failure,
                         conclusion.result.difference == 1,
                         changeOf(measured, experiment, context.given.rules)};
  if (const std::vector<size_t> &positions = conclusion.result.positions;
      !positions.empty() &&
      wantsInsight(options, check, failure,
                   verdict.probes[0].testSeconds / verdict.probes[0].runs) &&
      (check.measure.empty() || compilers.change)) {
    compilers.tools = {binFolderOf(options.toolchains[positions.front() - 1]),
                       binFolderOf(options.toolchains[positions.back()])};
    lookInside(compilers, verdict.diagnosis).addTo(verdict);
  } else if (options.isolate) {
    compilers.tools = {binFolderOf(options.toolchains.back()),
                       binFolderOf(options.toolchains.back())};
    requireCompiling(compilers);
  }
  report.findings = {{.failure = failure, .verdict = verdict}};
  report.findings[0].failure.test = asked.test;
  return {std::move(report), isAnswer(verdict.status)};
}

} // namespace culprit
