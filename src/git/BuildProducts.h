#pragma once

#include "git/Repository.h"

namespace culprit {

/// Those of the `untracked` files that no CMake build has made. A build in a folder of its own is
/// left out whole, and of one among the sources, what its own records name.
Strings withoutBuildProducts(const Repository &checkout, const std::string &head,
                             Strings untracked);

} // namespace culprit
