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

Check checkOfToolchains(const BisectOptions &options) {
  const bool hasTest = options.tests.size() == 1 && fs::is_regular_file(options.tests[0]);
  if (options.toolchains.size() < 2 || (!hasTest && !options.commandCheck))
    throw Error("--toolchain needs at least two toolchains, oldest first, and --run or one --test "
                "that is a file");
  for (const std::string &toolchain : options.toolchains)
    if (!fs::is_directory(toolchain))
      throw Error(fmt::format("--toolchain {} is not a folder; give an install prefix or its bin/",
                              toolchain));
  Check check = options.commandCheck ? *options.commandCheck
                                     : Check{&litTestCheck, fs::absolute(options.tests[0])};
  check.measure = options.measure;
  return check;
}

Verdict verdictOfToolchains(const MeasuredConclusion &measured, const Strings &toolchains) {
  Verdict verdict = measured.conclusion.verdict();
  verdict.probes = measured.probes;
  for (const size_t position : measured.conclusion.result.positions)
    verdict.toolchains.push_back(toolchains[position]);
  if (!measured.measurement)
    return verdict;
  addMeasurement(
      measured, /*isFix=*/false,
      [&](MeasuredStep &step) { step.toolchain = toolchains[step.position]; }, verdict);
  if (verdict.diagnosis)
    verdict.diagnosis->fix = "To find the commit, bisect between these two releases in a checkout.";
  verdict.rangeSize = toolchains.size() - 1;
  for (ProbeRecord &probe : verdict.probes)
    probe.positions = {
        static_cast<size_t>(std::ranges::find(toolchains, probe.experiment) - toolchains.begin())};
  return verdict;
}

/// With the toolchains around those that are blamed.
void lookInsideCommand(Compilers compilers, const std::vector<size_t> &positions,
                       Verdict &verdict) {
  const BisectOptions &options = compilers.options;
  const auto toolsAt = [&](size_t position) { return binFolderOf(options.toolchains[position]); };
  const ProbeRecord &first = verdict.probes.at(0);
  if (!positions.empty() && (options.measure.empty() || compilers.change) &&
      wantsInsight(options, compilers.check, compilers.failure, first.testSeconds / first.runs)) {
    compilers.tools = {toolsAt(positions.front() - 1), toolsAt(positions.back())};
    lookInside(compilers, verdict.diagnosis).addTo(verdict);
  } else if (options.isolate) {
    compilers.tools.fill(toolsAt(options.toolchains.size() - 1));
    requireCompiling(compilers);
  }
}

} // namespace

Bisected bisectToolchains(const Context &context, const BisectOptions &options, Report report) {
  const Check check = checkOfToolchains(options);
  const Failure asked = failureAskedFor(options, options.commandCheck ? "" : options.tests[0]);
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
  const SearchResult &result = measured.conclusion.result;
  Failure failure = experiment.question.failure;
  if (result.status == Status::AlreadyFailing && options.commandCheck)
    refuseMistypedCommand(check, failure);
  Verdict verdict = verdictOfToolchains(measured, options.toolchains);
  lookInsideCommand({context, options, check, failure, result.difference == 1,
                     changeOf(measured, experiment, context.given.rules)},
                    result.positions, verdict);
  failure.test = asked.test;
  report.findings = {{.failure = failure, .verdict = verdict}};
  return {std::move(report), isAnswer(verdict.status)};
}

} // namespace culprit
