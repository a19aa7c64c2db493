#pragma once

#include "build/Tools.h"
#include "experiment/Executor.h"

namespace culprit {

/// Why a run that did not pass may be the fault of a shortcut.
struct Surprise {
  /// It shows neither a pass nor the failure that is looked for.
  bool untestable = false;
  /// It is of the bad end, and no log vouches for what it shows.
  bool unconfirmed = false;
};

/// Builds on this machine as little as a test needs, and more once the test shows that it does.
class BuildingExecutor : public Executor {
public:
  BuildingExecutor(Recipe recipe, const Rules &rules) : recipe(std::move(recipe)), rules(rules) {}

  std::vector<RunResult> run(const std::vector<Trial> &trials, const Question &question) override;

protected:
  /// Sets `site`, and `tools` or `installed`, for the trial. Passed means that its test can run.
  virtual RunResult prepare(const Trial &trial) = 0;
  /// What was prepared no longer holds.
  virtual void discardPrepared() = 0;
  /// A sparse checkout, few tools and few back ends save time, and must never decide a result. This
  /// gives up one that may explain it, and returns whether the trial should be run again.
  virtual bool dropShortcut(const Trial &trial, const RunResult &result, Surprise surprise);
  /// What the check needs of whatever is checked out.
  Needs needsOf(const Check &check) const;

  Recipe recipe;
  const Rules &rules;
  MoreTargets more;
  /// The next trial settles it.
  std::optional<Doubt> doubtOfTools;
  BuildSite site;
  Tools tools;
  fs::path installed;
  /// See RunResult::tools.
  fs::path toolsFolder;

private:
  RunResult runOne(const Trial &trial);
  /// A copy of the Output/ that a run of the trial leaves.
  fs::path leftoversOf(const Trial &trial);
  /// Returns whether any of them is new.
  bool alsoBuild(const Strings &outputs);
  /// Whether the result may only show that something which the suite depends on was not built.
  bool mayLackDependency(const Trial &trial, const RunResult &result, const Question &question);
  /// Runs the trial again with a stand-in for each file that its suite would add. False only if it
  /// opens none, and ends as before. The cost is added to `result`.
  bool mayUseUnbuiltFile(const Trial &trial, RunResult &result);
  /// Builds all that the suite depends on, at most once for a test, and runs the trial again. Later
  /// trials build it too only if the result changes, which this returns. The build's cost is added
  /// to `result`.
  bool wholeSuiteMatters(const Trial &trial, RunResult &result, bool watchesFirst);

  Strings calledByLit;
  /// The files beyond the programs that get a stand-in, and whether the last run opened any.
  Strings watched;
  bool openedWatched = false;
  /// The tests for which the whole suite has been tried, or is known to be needless.
  std::set<std::string> settledTests;
  std::map<std::string, fs::path> leftovers;
};

/// Runs trials in the user's checkout as it stands, whichever commit they name.
class CheckoutExecutor : public BuildingExecutor {
public:
  CheckoutExecutor(BuildSite site, Recipe recipe, const Rules &rules, Tree head);

  Terms termsFor(const Trial & /*trial*/, const Question & /*question*/) override {
    return {.recipe = &recipe};
  }
  bool distrust(Doubt /*doubt*/) override { return false; }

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
