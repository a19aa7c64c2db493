#pragma once

#include "build/Workspace.h"

namespace culprit {

/// Makes the merge that premerge tested again, in the workspace. Sets the origin's ends to its base
/// and to it.
void rebuildMerge(const Repository &user, const Workspace &workspace, Origin &origin);

/// Writes their merge to culprit's own repository. Empty on a conflict.
std::optional<std::string> mergeOf(const Repository &own, const std::string &base,
                                   const std::string &head);

} // namespace culprit
