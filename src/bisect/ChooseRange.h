#pragma once

#include "bisect/BisectOptions.h"
#include "build/Workspace.h"
#include "git/CommitRange.h"

namespace culprit {

/// Whether the ends are to be premerge's own. Throws Error unless the user trusts that code.
bool testsPullRequest(const BisectOptions &options, Origin &origin);

/// The range between two of the user's commits, which also go into the report's origin.
CommitRange rangeOfCommits(const Context &context, const BisectOptions &options, Report &report);

/// The range up to a commit of the user's working tree, which only `workspace` has.
CommitRange rangeOfUncommitted(const Context &context, const BisectOptions &options,
                               const Workspace &workspace, Origin &origin);

} // namespace culprit
