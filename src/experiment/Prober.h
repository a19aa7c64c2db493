#pragma once

#include "build/Workspace.h"
#include "experiment/Journal.h"
#include "git/Patch.h"
#include "run/Judge.h"

namespace culprit {

/// One source state, and what to do with it.
struct Trial {
  std::string commit;
  /// Reverted code, or another text of the test.
  Overlay overlay;
  Check check;
  /// CMake settings on top of the recipe's.
  Strings settings;
  /// The trial whose Output/ this one starts from, instead of a clean one.
  std::shared_ptr<const Trial> after;

  // For people.
  Strings reverted;
  std::string experiment;
  std::string label() const { return labelOf(commit, reverted, experiment); }
};

/// Turns trials into results, in a workspace, and never repeats a run that its journal has.
class Prober {
public:
  /// With `fresh`, what earlier runs recorded is replaced.
  Prober(Workspace &workspace, Recipe recipe, const Rules &rules, bool fresh);

  /// The trial's run number `index`, counting from 0.
  RunResult run(const Trial &trial, size_t index);
  /// Forgets earlier runs of the trial unless one showed the failure: the user may have installed
  /// what it lacked, and a flaky test deserves another try.
  void retryIfUnsettled(const Trial &trial, const Signature &wanted);
  size_t recordedRuns(const Trial &trial);
  /// lit's output, with all that FileCheck was given. Empty where the trial does not build.
  std::string capture(const Trial &trial);
  /// A copy of the Output/ that a run of the trial leaves.
  fs::path leftovers(const Trial &trial);
  /// Builds the trial, and returns the judge whose build that is. Null where it does not build.
  const Judge *build(const Trial &trial);

  /// A text that is computed once and then read from the journal.
  std::string remember(const Strings &key, const std::function<std::string()> &compute);
  bool isBuilt(const Trial &trial) const { return judge && stateKey(trial) == judgedState; }
  /// How many source states have needed a build.
  size_t builds() const { return builtStates.size(); }
  fs::path logOf(const Trial &trial) const;
  std::string keyOf(const Trial &trial) const;
  /// Equal for trials that need the same build.
  std::string stateKey(const Trial &trial) const;
  BuildSite siteFor(const Recipe &recipe) const;

  const Recipe &recipe() const { return plain; }
  const Repository &repository() const { return workspace.repository(); }

private:
  std::string currentKey(const Trial &trial);
  void forget(const Trial &trial);
  RunResult prepare(const Trial &trial);
  bool testExists(const Trial &trial) const;

  Workspace &workspace;
  Recipe plain;
  const Rules &rules;
  Journal journal;
  bool fresh;
  /// What a result depends on besides the source state.
  std::string environment;
  std::set<std::string> refreshed;

  std::unique_ptr<Judge> judge;
  std::string judgedState;
  std::string judgedCommit;
  std::map<Strings, RunResult> prepared;
  std::set<std::string> builtStates;
};

} // namespace culprit
