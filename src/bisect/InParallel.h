#pragma once

#include "bisect/Series.h"

namespace culprit {

/// Where the executor has several workers, has them run the trials that the search will most likely
/// ask for. Returns those states. It decides nothing.
std::vector<State> runInParallel(Series &series, Experiment &experiment);

} // namespace culprit
