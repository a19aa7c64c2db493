#pragma once

#include "git/Patch.h"

namespace culprit {

/// How the checkout's files differ from `head`: staged or not, with those that git neither tracks
/// nor ignores. Build folders are left out. Nothing is written, not even the index.
Overlay uncommittedFiles(const Repository &checkout, const std::string &head);

} // namespace culprit
