#pragma once

#include "git/Patch.h"

namespace culprit {

/// How the checkout's files differ from `head`: staged or not, with those that git neither tracks
/// nor ignores. Each is as git would store it, after its filters. What builds have made is left
/// out. Nothing is written to the repository, not even the index.
Overlay uncommittedFiles(const Repository &checkout, const std::string &head);

} // namespace culprit
