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
    const TestRunner runner = {site,
                               recipe,
                               rules,
                               {},
                               binFolderOf(trial.configuration.toolchain),
                               trial.capture == Capture::Output};
    results.emplace_back(trial.check.kind->run(trial.check, runner)).log = site.log;
  }
  return results;
}

} // namespace culprit
