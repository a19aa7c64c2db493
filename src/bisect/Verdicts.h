#pragma once

#include "bisect/Bisection.h"
#include "bisect/CommitSeries.h"
#include "bisect/Jobs.h"

namespace culprit {

CommitSeriesOptions seriesOptionsOf(const BisectOptions &options);

/// Turns the failures of one build into verdicts about commits. They share the executor, and so the
/// states that it has built.
struct Verdicts {
  const Context &context;
  const BisectOptions &options;
  const Origin &origin;
  const Repository &repository;
  const CommitRange &range;
  std::optional<std::string> pinned;
  Executor &executor;
  Journal &journal;
  /// How every trial is built now.
  std::function<Recipe()> recipe;

  /// Gives each job's finding its verdict. After an interruption, or trouble of the machine's, that
  /// one and the rest get `interrupted`.
  void giveTo(const std::vector<Job> &jobs) const;
};

} // namespace culprit
