#pragma once

#include "search/Planner.h"

namespace culprit {

/// A position after a guilty commit at which its failure is gone, or may be.
struct Fix {
  /// 0 for none.
  size_t position = 0;
  Tally tally;
  /// False where it could not be tested.
  bool isProven = false;
};

/// A commit that fails where its parent passes is not why the bad end fails, if the failure went
/// away in between. This looks where something suggests that: a revert, a change to the same lines,
/// a bad end that still fails without the commit, or a failure whose details are not the bad end's.
/// What it learns on the way is added to `found`.
Fix findFix(SearchResult &found, const std::vector<Candidate> &candidates,
            const std::vector<Probed> &probed, double secondsSpent, Oracle &oracle,
            const SearchOptions &options);

} // namespace culprit
