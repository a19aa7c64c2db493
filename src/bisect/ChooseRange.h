#pragma once

#include "bisect/BisectOptions.h"
#include "build/Workspace.h"
#include "git/CommitRange.h"

namespace culprit {

/// The range to search, whose ends also go into the report's origin. Opens the workspace, in which
/// uncommitted work and premerge's merge become commits. Throws Error for a pull request whose code
/// the user does not trust.
CommitRange chooseRange(const Context &context, const BisectOptions &options,
                        std::optional<Workspace> &workspace, Report &report);

} // namespace culprit
