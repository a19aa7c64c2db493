#pragma once

#include "experiment/Executor.h"

namespace culprit {

/// Runs a test file with each trial's installed toolchain. It needs no repository.
class ToolchainExecutor : public Executor {
public:
  /// Logs go below `logs`.
  ToolchainExecutor(BuildOptions options, const Rules &rules, fs::path logs);

  Terms termsFor(const Trial & /*trial*/, const Question & /*question*/) override {
    return {.recipe = &recipe};
  }
  std::vector<RunResult> run(const std::vector<Trial> &trials, const Question &question) override;
  bool distrust(Doubt /*doubt*/) override { return false; }

private:
  Recipe recipe;
  const Rules &rules;
  fs::path logs;
  TemporaryDirectory scratch;
  std::set<std::string> begun;
};

} // namespace culprit
