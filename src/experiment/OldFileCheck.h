#pragma once

#include "sys/Files.h"

namespace culprit {

/// Before LLVM 8, FileCheck cannot show what it was given, which is the tool's output. While
/// `dumps` is set, a script that does so stands in front of such a FileCheck in this copy of a
/// build's tools.
void makeFileCheckDump(const fs::path &build, bool dumps);

} // namespace culprit
