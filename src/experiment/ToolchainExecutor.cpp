#include "experiment/ToolchainExecutor.h"

#include "run/TestRunner.h"

namespace culprit {

ToolchainExecutor::ToolchainExecutor(BuildOptions options, const Rules &rules, fs::path logs)
    : recipe{std::move(options)}, rules(rules), logs(std::move(logs)) {
  if (recipe.options.testTimeout <= 0)
    recipe.options.testTimeout = usualTestTimeout;
}

std::vector<RunResult> ToolchainExecutor::run(const std::vector<Trial> &trials,
                                              const Question & /*question*/) {
  std::vector<RunResult> results;
  for (const Trial &trial : trials) {
    const BuildSite site = {.source = fs::path(trial.check.path).parent_path(),
                            .build = scratch.path(),
                            .scratch = scratch.path(),
                            .log = logs / (trial.key() + ".log"),
                            .label = trial.label()};
    if (begun.insert(site.log).second)
      fs::remove(site.log);
    const auto &[toolchain, mix] = std::tie(trial.configuration.toolchain, trial.configuration.mix);
    const fs::path mixed = scratch.path() / "mix";
    const fs::path tools =
        mix ? prepareMix(binFolderOf(toolchain), *mix, trial.check.directory, mixed)
            : binFolderOf(toolchain);
    RunResult &result = results.emplace_back(
        runCheck(trial.check, {site, recipe, rules, {}, tools, trial.capture == Capture::Output}));
    result.log = site.log;
    result.tools = mix ? "" : tools.string();
    result.compiles = mix ? recordOfMix(mixed) : "";
  }
  return results;
}

} // namespace culprit
