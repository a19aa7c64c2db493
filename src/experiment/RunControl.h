#pragma once

#include "experiment/Experiment.h"

namespace culprit {

struct ControlResult {
  bool holds = false;
  /// A record for each side that was run.
  std::vector<ProbeRecord> sides;
  /// Both are known to have run the very same programs.
  bool hasEqualTools = false;
};

/// Runs the two sides of a proof in turns, now, until it is clear whether they differ. `difference`
/// is as for Control. Without a `passing` side, it asks only whether the other keeps failing.
ControlResult runControl(Experiment &experiment, const std::optional<Trial> &passing,
                         const Trial &failing, double difference);

} // namespace culprit
