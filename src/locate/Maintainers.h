#pragma once

#include "culprit/model/Report.h"
#include "locate/Tree.h"

namespace culprit {

/// "Name (area)" for the areas that the best of `files` belong to, from the tree's Maintainers
/// files. Names only, so that pasting a report notifies nobody.
Strings maintainersOf(const std::vector<ImplementationFile> &files, const Tree &tree);

} // namespace culprit
