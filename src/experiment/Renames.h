#pragma once

#include "build/Check.h"
#include "git/CommitRange.h"

namespace culprit {

/// A check as each commit of a range knows it.
struct RenamedCheck {
  /// By position. A lit test's path is "" where the commit lacks it.
  std::vector<Check> checks;
  /// Every name that the failure's file and case have had, as parts of a signature.
  Signature formerNames;
  bool goodEndHasTest = false;
};

/// Follows the bad end's check back through renames: of a lit test, of a unit test's suite, case or
/// program, and of the file that does not compile.
RenamedCheck followRenames(const Repository &repository, const CommitRange &range,
                           const Check &check, const Failure &failure);

} // namespace culprit
