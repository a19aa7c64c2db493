#pragma once

#include "build/Recipe.h"
#include "locate/Trace.h"

namespace culprit {

/// Runs a lit test with the tools of a build folder, in which nothing is written. Throws Error
/// where the folder has none. Says why, and returns an empty trace, where the test cannot be
/// traced.
Trace traceTest(const fs::path &test, const fs::path &build, const Rules &rules);

} // namespace culprit
