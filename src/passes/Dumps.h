#pragma once

#include "passes/Rerun.h"

namespace culprit {

/// What -print-after-all prints: each pass's name, and the IR after it.
using Dumps = std::vector<std::pair<std::string, std::string>>;
Dumps dumpsIn(std::string_view output);

struct DifferingPass {
  /// "" where it cannot be told.
  std::string name;
  /// Its output on the two sides, where both run it.
  std::string before;
  std::string after;
};
/// The first pass whose output differs. With `died`, the second side's tool did not get to its end.
DifferingPass firstDifference(const Dumps &before, const Dumps &after, bool died);

/// The passes whose time grows most from the first compile to the second, with their seconds.
Strings slowerPasses(const Rerun &before, const Rerun &after);

} // namespace culprit
