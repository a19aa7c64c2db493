#pragma once

#include "build/Recipe.h"
#include "experiment/Executor.h"

namespace culprit {

/// Runs a test file with each trial's installed toolchain. It needs no repository.
class ToolchainExecutor : public Executor {
public:
  /// Logs go below `logs`.
  ToolchainExecutor(BuildOptions options, const Rules &rules, fs::path logs);

  std::vector<RunResult> run(const std::vector<Trial> &trials) override;
  std::string keyOf(const Trial &trial) const override;
  std::string logOf(const Trial &trial) const override { return logs / (keyOf(trial) + ".log"); }

private:
  Recipe recipe;
  const Rules &rules;
  fs::path logs;
  TemporaryDirectory scratch;
  std::set<std::string> begun;
};

} // namespace culprit
