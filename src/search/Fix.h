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

/// A commit is not why the bad end fails if the failure is absent at any later point, as when it
/// was mended, or takes a second commit. This looks at a revert, at changes to the same lines,
/// before each later commit that may matter, and where the failure's details become the bad end's.
/// What it learns on the way is added to `found`.
Fix findFix(SearchResult &found, const std::vector<Candidate> &candidates,
            const std::vector<Probed> &probed, double secondsSpent, Oracle &oracle,
            const SearchOptions &options);

} // namespace culprit
