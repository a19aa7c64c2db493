#pragma once

#include "sys/Files.h"
#include "text/Text.h"

namespace culprit {

/// The files that a configured build's compilers consist of: the links and scripts that lead to
/// them, the programs that they start, and Clang's own libraries.
Strings compilerFilesOf(const fs::path &build);

} // namespace culprit
