#pragma once

#include "check/ChangeTrials.h"
#include "locate/Libraries.h"

namespace culprit {

/// The file that uses a symbol, and the one that defines it.
using UnlinkedUse = std::pair<LinkedFile, LinkedFile>;

/// For each of `sources` that has one at this position of the change: a symbol of a library that
/// its own does not link, and that it did not use on the base. Static linking may forgive that, and
/// a build with shared libraries does not. It takes at most two trials, however many files there
/// are.
std::vector<UnlinkedUse> newUnlinkedUses(const Strings &sources, size_t position,
                                         const SourceIndex &index, ChangeTrials &trials);

} // namespace culprit
