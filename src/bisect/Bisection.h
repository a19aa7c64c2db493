#pragma once

#include "bisect/Series.h"

namespace culprit {

struct BisectionOptions {
  double confidence = 0.99;
  /// States to try first, such as those that decided another failure of the same build.
  std::vector<State> first;
  /// May be empty.
  Announce announce;
  /// Throws OverBudget rather than let the new builds take longer than this, by their estimates.
  double mostSeconds = HUGE_VAL;
  /// It gives up once so many controls have disagreed with the search.
  size_t mostMisled = 3;
  /// For a caller with no use for a flaky verdict, which takes hundreds of runs.
  bool steadyOnly = false;
};

/// What a bisection has shown, in the positions of its series.
struct Conclusion {
  SearchResult result = {Status::NotReproduced};
  /// The two sides of a guilty position's proof.
  Trial passing;
  Trial failing;
  /// The result's one position adds the test, which has not been seen to pass. That blames nobody.
  bool neverPassed = false;
  /// Of those sides, or of the two ends where both fail.
  std::vector<ProbeRecord> control;
  MeasuredSides measured;
  /// Those of the result's later culprits that passed a control of their own.
  std::vector<size_t> also;
  /// Where finding the position has shown the cause too.
  std::optional<Diagnosis> diagnosis;
  Strings notes;
  /// Where it has given up: the position that the last search pointed at, or 0.
  size_t misledAt = 0;

  /// A guilty position, or one that adds a test which has never passed.
  bool singlesOut() const { return result.status == Status::Found || neverPassed; }
  /// All of it that needs no names for the positions.
  Verdict verdict() const;
};

/// The one loop behind every bisection: it runs the bad end, searches, and confirms what it found
/// by a control. Where the control disagrees, it forgets what it knew and searches again.
Conclusion bisect(Series &series, Experiment &experiment, const BisectionOptions &options);

} // namespace culprit
