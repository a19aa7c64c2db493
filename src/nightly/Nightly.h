#pragma once

#include "bisect/BisectOptions.h"
#include "ci/SweepRecord.h"
#include "history/Review.h"

namespace culprit {

/// `culprit nightly --help` says what each means.
struct NightlyOptions {
  std::string master;
  SweepOptions sweep;
  Strings logs;
  std::string database;
  std::string out;
  /// In minutes.
  double bisectBudget = 120;
  std::string failOn = "never";
  int keepDays = 365;
  bool post = false;
  std::string githubApi;
  std::string githubRepository = "llvm/llvm-project";
  int mostComments = 5;
  SearchFlags search;
  BuildOptions build;
};

/// Sweeps, bisects and reports. What it finds counts as reported once `print` has returned.
/// Returns false where it was interrupted, or --fail-on applies.
bool runNight(const Context &context, const NightlyOptions &options,
              const std::function<void(const Report &)> &print);

/// What the stages of one nightly run share.
struct Night {
  const Context &context;
  const NightlyOptions &options;
  History &history;
  /// Its findings are the open problems, and the fixed ones until the report is written.
  Report report;
  Sweep sweep;
  /// By problem: its range, and the red bot that this host is most like.
  std::map<Id, Origin> origins;
  /// By problem: what its verdict has not been checked against, and those builders' own ranges.
  std::map<Id, Unchecked> unchecked;
  std::multimap<Id, Origin> newlyRed;
};

/// Reads every source into the history, and works out the problems.
void sweepSources(Night &night);
/// Works them out again from the history alone.
void reviewProblems(Night &night);
/// Maps the problems to code, and ranks their ranges.
void readProblems(Night &night);
void bisectProblems(Night &night);
/// Throws Error at once where --post cannot work.
void checkPosting(const NightlyOptions &options);
void postComments(Night &night);

} // namespace culprit
