#pragma once

#include "experiment/Experiment.h"

namespace culprit {

/// Runs the two sides of a proof in turns, now, until it is clear whether they differ. `difference`
/// is as for Control. Appends a record for each side.
bool runControl(Experiment &experiment, const Trial &passing, const Trial &failing,
                bool hasPassingSide, double difference, std::vector<ProbeRecord> &records);

} // namespace culprit
