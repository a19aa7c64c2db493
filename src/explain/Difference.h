#pragma once

#include "rules/Rules.h"

namespace culprit {

/// A short unified diff of a tool's two outputs. Each hunk names its function, a repeated one
/// stands once, and noise is left out. What is nearest to the failing `check` line comes first.
std::string readableDifference(const std::string &before, const std::string &after,
                               std::string_view check, const Rules &rules);

} // namespace culprit
