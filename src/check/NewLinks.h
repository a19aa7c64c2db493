#pragma once

#include "experiment/LocalExecutor.h"
#include "locate/Libraries.h"

namespace culprit {

/// A symbol that `source` uses in `after`, of a library that its own does not link and that it did
/// not use in `before`. Static linking may forgive that, and a build with shared libraries does
/// not. It compiles that one file.
std::optional<std::pair<LinkedFile, LinkedFile>>
newUnlinkedUse(const std::string &source, const Tree &before, const Tree &after,
               const SourceIndex &index, LocalExecutor &executor);

} // namespace culprit
