#include "bisect/BisectReport.h"

#include "bisect/Bisection.h"
#include "experiment/ToolchainExecutor.h"
#include "sys/Progress.h"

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
  if (options.toolchains.size() < 2 || (!hasTest && options.command.empty()))
    throw Error("--toolchain needs at least two toolchains, oldest first, and --run or one --test "
                "that is a file");
  for (const std::string &toolchain : options.toolchains)
    if (!fs::is_directory(toolchain))
      throw Error(fmt::format("--toolchain {} is not a folder; give an install prefix or its bin/",
                              toolchain));
  ToolchainSeries series(options.toolchains,
                         hasTest ? Check{&litTestCheck, fs::absolute(options.tests[0])}
                                 : checkForCommand(options.command));
  ToolchainExecutor executor(options.build, context.rules,
                             context.workDirectory / "toolchain-logs");
  Journal journal;
  Experiment experiment(executor, journal,
                        {report.findings.empty() ? Failure() : report.findings[0].failure}, false);
  const Conclusion conclusion =
      bisect(series, experiment, {.confidence = options.search.confidence, .announce = announce});

  Verdict verdict = conclusion.verdict();
  for (const size_t position : conclusion.result.positions)
    verdict.toolchains.push_back(options.toolchains[position]);
  if (verdict.status == Status::AlreadyFailing && !hasTest)
    refuseMistypedCommand(experiment.question.failure);
  verdict.probes = experiment.records();
  report.findings = {{.failure = experiment.question.failure, .verdict = verdict}};
  report.findings[0].failure.test = hasTest ? options.tests[0] : options.command;
  return {std::move(report), isAnswer(verdict.status)};
}

} // namespace culprit
