#pragma once

#include "build/Tools.h"
#include "experiment/Executor.h"

namespace culprit {

/// Builds on this machine as little as a test needs, and more once the test shows that it does.
class BuildingExecutor : public Executor {
public:
  BuildingExecutor(Recipe recipe, const Rules &rules) : recipe(std::move(recipe)), rules(rules) {}

  std::vector<RunResult> run(const std::vector<Trial> &trials) override;
  bool dropShortcut(const Trial &trial, const RunResult &result, Surprise surprise) override;
  const Recipe &currentRecipe() const { return recipe; }

protected:
  /// Sets `site`, and `tools` or `installed`, for the trial. Passed means that its test can run.
  virtual RunResult prepare(const Trial &trial) = 0;
  /// What was prepared no longer holds.
  virtual void discardPrepared() = 0;

  Recipe recipe;
  const Rules &rules;
  MoreTargets more;
  BuildSite site;
  Tools tools;
  fs::path installed;

private:
  RunResult runOne(const Trial &trial);
  /// A copy of the Output/ that a run of the trial leaves.
  fs::path leftoversOf(const Trial &trial);
  /// Returns whether any of them is new.
  bool alsoBuild(const Strings &outputs);

  Strings calledByLit;
  std::map<std::string, fs::path> leftovers;
};

/// Runs trials in the user's checkout as it stands, whichever commit they name.
class CheckoutExecutor : public BuildingExecutor {
public:
  CheckoutExecutor(BuildSite site, Recipe recipe, const Rules &rules, Tree head);

  std::string keyOf(const Trial &trial) const override { return trial.identity(); }
  std::string logOf(const Trial & /*trial*/) const override { return site.log; }

protected:
  RunResult prepare(const Trial &trial) override;
  void discardPrepared() override { ready = false; }

private:
  Tree head;
  bool ready = false;
};

/// The paths below `folder` that a command's output names, relative to it.
Strings pathsNamedIn(std::string_view output, const fs::path &folder);

} // namespace culprit
