#pragma once

#include "git/Repository.h"

namespace culprit {

/// Whether an edit to a .td file seems to touch only selection patterns, so that TableGen's other
/// outputs stay as they are. It is a guess, and fit only for a price.
bool editsOnlyPatterns(const std::string &before, const std::string &after);
bool editsOnlyPatterns(const Repository &repository, const FileChange &change);

} // namespace culprit
