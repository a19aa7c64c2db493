#pragma once

#include "locate/Mapper.h"

namespace culprit {

/// The tests that mapping leads to `source` from, best first. It may be a file or a folder.
std::vector<CoveringTest> testsCovering(const std::string &source, const Tree &tree,
                                        const Rules &rules, Mapper &mapper, size_t limit);

/// The lit tests below a folder, each with its whole path as its name.
std::vector<TreeEntry> testsBelow(const Tree &tree, const std::string &folder);

} // namespace culprit
