#pragma once

#include "experiment/Experiment.h"
#include "experiment/RangeTrials.h"
#include "passes/Shrink.h"

namespace culprit {

/// How far to go beyond the guilty commit.
struct ExplainOptions {
  bool findsFirstPass = false;
  bool reduces = false;
  /// The estimated seconds that the search for hunks may take. Empty where none is wanted.
  std::optional<double> narrowingSeconds;
  /// What a build in another configuration may take.
  double rebuildingSeconds = 0;
  /// What each check of a patch, or of other tests, may take.
  double checkingSeconds = 0;
  /// The guilty commit stands for the user's working tree.
  bool isUncommitted = false;
  fs::path indexCache;
  /// Where patches and reduced inputs are saved.
  fs::path results;
  /// The user's build, or an empty path.
  fs::path userBuild;
  /// What a smaller input has to keep, where a number is bisected.
  std::optional<KeptChange> keptChange;
};

/// A patch after the tests and targets that it may break have been tried with it.
struct CheckedPatch {
  Overlay files;
  /// Those that pass or build only without it.
  Strings breaks;
  /// Whole sentences on what was tried, and what was not.
  std::string checks;
};

/// What one guilty commit's failures have shown so far, so that the next need not show it again.
struct Learned {
  /// The search for hunks tries these first.
  std::vector<GuiltyHunk> hunks;
  /// What has been run on the two sides of a proof.
  std::set<std::string> folders;
  std::set<std::string> tests;
  /// By the text of the patch before it was checked.
  std::map<std::string, CheckedPatch> patches;
  TestUpdate update;
  Overlay updatedFiles;
};

/// A commit that has been proved guilty, and what is needed to say why.
struct Blame {
  const RangeTrials &trials;
  Experiment &experiment;
  const Rules &rules;
  size_t position;
  Proof proof;
  /// The two sides of the proof, and how much more often the second fails.
  Trial passing;
  Trial failing;
  double difference = 1;
  /// Whether the bad end passes without the commit, where that was tried.
  std::optional<bool> revertHelps;
  /// Later positions that each break the test too.
  std::vector<size_t> also;
  /// How every trial is built. Of workers, only its settings are known.
  Recipe recipe;
  /// The base on which the commit's premerge ran, or "".
  std::string premergeBase;
  /// The lit tests that fail in the log, by their paths at the bad end.
  Strings failedTests;
  Learned &learned;
  ExplainOptions options;

  const GitCommit &commit() const { return trials.range[position]; }
  const Repository &repository() const { return trials.repository; }
  Trial badEnd() const { return trials.at(trials.range.size()); }
  /// The failure as `failing` shows it, with that commit's paths and line numbers.
  const Failure &failure() const;
  /// The lit test as a trial runs it.
  LitTest testOf(const Trial &trial) const;
  /// The line of the test that fails, or else the one that has the bisected number.
  int runLine() const;
};

struct Explained : Explanation {
  Strings notes;
};

/// Settles the cause, unless that is `known`, and then finds the hunks, the patch and the rest.
/// Once the cause is settled, an interruption only cuts that short.
Explained explain(const Blame &blame, const std::optional<Diagnosis> &known);

/// A failure that does not show on a clean Output/, but does on what an earlier test left there.
struct StaleOutput {
  /// The commit whose test fails after its parent's; 0 where no single one does.
  size_t position = 0;
  Diagnosis diagnosis;
  /// The parent's test and the commit's, each after the parent's.
  Trial passing;
  Trial failing;
};
std::optional<StaleOutput> findStaleOutput(const RangeTrials &trials, Experiment &experiment);

/// Adds what has happened to a guilty commit up to `tip`.
void describeLaterCommits(const Repository &repository, const GitCommit &commit,
                          const std::string &tip, const Strings &failureFiles, Verdict &verdict);

/// Such as "19", or "" for a tree that is not LLVM's.
std::string majorVersionOf(const Tree &tree);
/// Writes the smaller input into `folder`, and says how the two sides differ on it.
Reduction saveReduction(const Reducible &subject, const std::string &reduced,
                        const fs::path &folder, std::string_view name, const Rules &rules);

/// A short unified diff of a tool's two outputs. Each hunk names its function, a repeated one
/// stands once, and noise is left out. What is nearest to the failing `check` line comes first.
std::string readableDifference(const std::string &before, const std::string &after,
                               std::string_view check, const Rules &rules);

} // namespace culprit
