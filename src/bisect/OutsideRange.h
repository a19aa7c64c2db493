#pragma once

#include "bisect/RangeSearch.h"

namespace culprit {

// What follows a verdict that blames no commit of the range. `trials` are of that range.

/// For a good end that fails: looks among the commits just before it, at little cost.
void findEarlierCulprit(RangeSearch &search, const RangeTrials &trials, const Finding &finding,
                        Experiment &experiment, Verdict &verdict);

/// The same at any cost: gallops back to a commit that passes, and searches from there.
Verdict extendBackwards(RangeSearch &search, const RangeTrials &trials, const Finding &finding,
                        Experiment &experiment, Verdict verdict);

/// For a bad end that passes: looks for a revert in the range at which the failure went away.
void findRevert(const RangeTrials &trials, const Finding &finding, Experiment &experiment,
                Verdict &verdict);

} // namespace culprit
