#pragma once

#include "experiment/Experiment.h"
#include "experiment/RangeTrials.h"

namespace culprit {

/// A commit that has been proved guilty, and what is needed to say why.
struct Blame {
  const RangeTrials &trials;
  Experiment &experiment;
  const Rules &rules;
  size_t position;
  Proof proof;
  /// The two sides of the proof.
  Trial passing;
  Trial failing;
  /// Whether the bad end passes without the commit, where that was tried.
  std::optional<bool> revertHelps;
  /// The CMake settings that every trial has.
  Strings settings;
  /// The base on which the commit's premerge ran, or "".
  std::string premergeBase;
  fs::path indexCache;
  bool findsFirstPass = false;

  const GitCommit &commit() const { return trials.range[position]; }
  const Repository &repository() const { return trials.repository; }
  /// The failure as `failing` shows it, with that commit's paths and line numbers.
  const Failure &failure() const;
};

/// The first cause that holds.
Diagnosis explain(const Blame &blame);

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

/// What has happened to a guilty commit up to the repository's tip, as lines for the report.
Strings describeLaterCommits(const Repository &repository, const GitCommit &commit,
                             const std::string &tip, const Strings &failureFiles);

} // namespace culprit
