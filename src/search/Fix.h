#pragma once

#include "search/Planner.h"

namespace culprit {

/// A position after a guilty commit at which its failure is gone, or may be.
struct Fix {
  /// 0 for none.
  size_t position = 0;
  Tally tally;
};

inline bool isFixed(const Tally &tally) {
  return tally.failures == 0 && (tally.passes > 0 || tally.absent);
}

/// A commit that fails where its parent passes is not why the bad end fails, if the failure went
/// away in between. This looks only where something suggests that: a revert, a change to the same
/// lines, or a failure whose details are not the bad end's.
Fix findFix(const SearchResult &found, const std::vector<Candidate> &candidates,
            const std::vector<Probed> &probed, Oracle &oracle, const SearchOptions &options);

} // namespace culprit
