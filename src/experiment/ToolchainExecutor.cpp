#include "experiment/ToolchainExecutor.h"

#include "run/Prebuilt.h"
#include "run/TestRunner.h"

namespace culprit {

ToolchainExecutor::ToolchainExecutor(BuildOptions options, const Rules &rules, fs::path logs)
    : recipe{std::move(options)}, rules(rules), logs(std::move(logs)) {
  if (recipe.options.testTimeout <= 0)
    recipe.options.testTimeout = usualTestTimeout;
}

std::string ToolchainExecutor::keyOf(const Trial &trial) const {
  return digest({fs::absolute(trial.toolchain), trial.check.path, trial.check.command});
}

std::vector<RunResult> ToolchainExecutor::run(const std::vector<Trial> &trials) {
  std::vector<RunResult> results;
  for (const Trial &trial : trials) {
    const BuildSite site = {.source = fs::path(trial.check.path).parent_path(),
                            .build = scratch.path(),
                            .scratch = scratch.path(),
                            .log = logOf(trial),
                            .label = trial.label()};
    if (begun.insert(site.log).second)
      fs::remove(site.log);
    results.push_back(TestRunner{site, recipe, rules, {}, binFolderOf(trial.toolchain)}.run(
        trial.check, trial.capture));
  }
  return results;
}

} // namespace culprit
