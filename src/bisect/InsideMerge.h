#pragma once

#include "bisect/RangeSearch.h"

namespace culprit {

/// For a verdict that blames the merge at `position`: replays what it brought in onto its first
/// parent, and searches that. Returns whether the verdict now has the guilty part, with its cause.
bool searchInsideMerge(RangeSearch &search, const RangeTrials &trials, size_t position,
                       const Finding &finding, Experiment &experiment, Verdict &verdict);

} // namespace culprit
