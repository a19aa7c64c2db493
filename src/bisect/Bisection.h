#pragma once

#include "bisect/SeriesOracle.h"

namespace culprit {

struct BisectionOptions {
  double confidence = 0.99;
  /// States to try first, such as those that decided another failure of the same build.
  std::vector<State> first;
  /// May be empty.
  Announce announce;
};

/// What a bisection has shown, in the positions of its series.
struct Conclusion {
  SearchResult result = {Status::NotReproduced};
  /// The two sides of a guilty position's proof.
  Trial passing;
  Trial failing;
  /// Of those sides, or of the two ends where both fail.
  std::vector<ProbeRecord> control;
  /// Those of the result's later culprits that passed a control of their own.
  std::vector<size_t> also;
  /// Where finding the position has shown the cause too.
  std::optional<Diagnosis> diagnosis;
  Strings notes;

  /// All of it that needs no names for the positions.
  Verdict verdict() const;
};

/// The one loop behind every bisection: it runs the bad end, searches, and confirms what it found
/// by a control. Where the control disagrees, it forgets what it knew and searches again.
Conclusion bisect(Series &series, Experiment &experiment, const BisectionOptions &options);

/// Runs the two sides of a proof in turns, now, until it is clear whether they differ. `difference`
/// is as for Control. Appends a record for each side.
bool runControl(Experiment &experiment, const Trial &passing, const Trial &failing, Proof proof,
                double difference, std::vector<ProbeRecord> &records);

} // namespace culprit
