#include "cli/Bisection.h"

#include "cli/Intake.h"
#include "culprit/support/Error.h"
#include "run/Prebuilt.h"
#include "sys/Progress.h"

#include <fmt/core.h>

namespace culprit {
namespace {

class ToolchainOracle : public Oracle {
public:
  ToolchainOracle(const Context &context, fs::path test, Failure reported)
      : context(context), test(std::move(test)), failure(std::move(reported)),
        options(context.options.build) {
    if (options.testTimeout <= 0)
      options.testTimeout = usualTestTimeout;
  }

  Observation run(const SourceState &state) override {
    const std::string &toolchain = context.options.toolchains[state.position];
    const BuildSite site = {test.parent_path(), scratch.path(),
                            context.workDirectory / "toolchain-logs" /
                                (digest({fs::absolute(toolchain), test}) + ".log")};
    const auto [known, isNew] = recordOf.try_emplace(state.position, probes.size());
    if (isNew) {
      probes.push_back({.experiment = toolchain, .log = site.log});
      fs::remove(site.log);
    }
    fs::remove_all(standaloneOutputDirectory(site));
    const RunResult result =
        runStandalone(binFolderOf(toolchain), test, options, false, site, context.rules).result;
    const Outcome outcome = result.outcomeFor(failure.signature);
    if (outcome == Outcome::Bad && !std::exchange(reproduced, true))
      failure = *result.find(failure.signature);
    addRun(probes[known->second], result, outcome);
    return {outcome, result.testSeconds};
  }

  double cost(const SourceState & /*state*/) override { return 1; }

  void probed(const SourceState &state, size_t /*candidatesLeft*/) override {
    const ProbeRecord &probe = probes[recordOf[state.position]];
    announce(fmt::format("{}: {} {}", probe.experiment, nameOf(probe.outcome), probe.reason));
  }

  const Context &context;
  fs::path test;
  Failure failure;
  BuildOptions options;
  TemporaryDirectory scratch;
  bool reproduced = false;
  std::vector<ProbeRecord> probes;
  std::map<size_t, size_t> recordOf;
};

} // namespace

int bisectToolchains(const Context &context) {
  const Options &options = context.options;
  if (options.toolchains.size() < 2 || options.tests.size() != 1 ||
      !fs::is_regular_file(options.tests[0]))
    throw Error(
        "--toolchain needs at least two toolchains, oldest first, and one --test that is a file");
  for (const std::string &toolchain : options.toolchains)
    if (!fs::is_directory(toolchain))
      throw Error(fmt::format("--toolchain {} is not a folder; give an install prefix or its bin/",
                              toolchain));
  Report report = readInput(context);
  ToolchainOracle oracle(context, fs::absolute(options.tests[0]),
                         report.findings.empty() ? Failure() : report.findings[0].failure);

  const size_t last = options.toolchains.size() - 1;
  const SearchOptions searchOptions = {.confidence = options.confidence};
  Verdict verdict = {Status::NotReproduced};
  const Tally newest = runEnd(oracle, last, searchOptions);
  oracle.probed({last}, last);
  if (newest.failures > 0) {
    const SearchResult result =
        search(std::vector<Candidate>(last + 1), newest, oracle, searchOptions);
    verdict = {.status = result.status,
               .proof = result.proof,
               .confidence = result.confidence,
               .failureRate = result.failureRate};
    for (const size_t position : result.positions)
      verdict.toolchains.push_back(options.toolchains[position]);
  }
  verdict.probes = oracle.probes;
  oracle.failure.test = options.tests[0];
  report.findings = {{.failure = oracle.failure, .verdict = verdict}};
  print(render(report, context.format()));
  return isAnswer(verdict.status) ? exitStatus::answered : exitStatus::undecided;
}

} // namespace culprit
