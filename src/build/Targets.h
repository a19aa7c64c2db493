#pragma once

#include "build/Needs.h"
#include "locate/LitTest.h"

#include <functional>

namespace culprit {

/// Whether the build has a target of this name.
using TargetExists = std::function<bool(const std::string &)>;

/// The targets that a lit test needs: its RUN lines' tools, and those its suite cannot start
/// without. With `everything`, or where a line cannot be read, all that the suite could need.
Strings targetsFor(const LitTest &test, const Rules &rules, const TargetExists &exists,
                   bool everything = false);
/// The target for a failed build output. Where this commit has no such output, it is the library
/// that owned it, or else "all".
std::string targetFor(const std::string &output, const TargetExists &exists);

} // namespace culprit
