#pragma once

#include "experiment/Experiment.h"
#include "experiment/RangeTrials.h"
#include "locate/Trace.h"
#include "search/Search.h"

namespace culprit {

/// Traces the test at the bad end, and moves suspicion to the commits that change what it ran.
/// Where it cannot be traced, nothing changes.
void weighByTrace(std::vector<Candidate> &candidates, const RangeTrials &trials,
                  Experiment &experiment, const std::function<const Trace &()> &trace);

} // namespace culprit
