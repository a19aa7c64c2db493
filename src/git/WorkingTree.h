#pragma once

#include "git/Patch.h"

namespace culprit {

/// How the checkout's files differ from `head`: staged or not, with those that git neither tracks
/// nor ignores. Each is as git would store it, after its filters. What builds have made is left
/// out. Nothing is written to the repository, not even the index.
Overlay uncommittedFiles(const Repository &checkout, const std::string &head);

/// Those of the `untracked` files that no CMake build has made. A build in a folder of its own is
/// left out whole, and of one among the sources, what its own records name.
Strings withoutBuildProducts(const Repository &checkout, const std::string &head,
                             Strings untracked);

} // namespace culprit
