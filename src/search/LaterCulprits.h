#pragma once

#include "search/Search.h"

namespace culprit {

/// A commit that breaks the test even where the earlier guilty ones are reverted.
struct LaterCulprit {
  size_t position = 0;
  State passing;
  State failing;
};

struct RevertCheck {
  /// Whether the bad end passes without the first guilty commit. Empty where that cannot be run.
  std::optional<bool> helps;
  /// Oldest first.
  std::vector<LaterCulprit> later;
};

/// "Revert it" is advice only if that works. This reverts `guilty` on the bad end, and while the
/// test still fails there, in any way, searches for the next commit that breaks it.
RevertCheck checkRevert(size_t guilty, const std::vector<Candidate> &candidates, Oracle &oracle,
                        const SearchOptions &options);

} // namespace culprit
