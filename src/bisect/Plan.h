#pragma once

#include "bisect/CommitSeries.h"
#include "build/Workspace.h"

namespace culprit {

/// What a bisection would do, and about how long it would take. Builds nothing.
Strings planOf(const RangeTrials &trials, const std::vector<Suspect> &suspects,
               const Workspace &workspace, const Recipe &recipe, CommitSeriesOptions options);

} // namespace culprit
