#pragma once

#include "history/Review.h"
#include "nightly/Nightly.h"

namespace culprit {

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
