#pragma once

#include "search/Steady.h"

namespace culprit {

/// Decides whether two sides really differ, from runs of them in turns. A search compares results
/// from different times, which a flaky test or a changing machine can make differ for nothing.
class Control {
public:
  /// `difference` is how much more often the search saw the failing side fail: 1 for a steady test.
  /// A commit that adds the test has no passing side.
  Control(double difference, bool deterministic, bool hasPassingSide);

  /// The next runs to make, on one machine; true stands for the failing side. Empty once it is
  /// decided.
  std::vector<bool> nextRuns() const;
  void add(bool failingSide, const Observation &observation);
  bool holds() const { return decide().value_or(false); }

private:
  std::optional<bool> decide() const;
  std::optional<bool> decideAlone() const;
  /// How many pairs of runs settle a steady test.
  int steadyPairs() const;

  double difference;
  bool deterministic;
  bool hasPassingSide;
  Tally passing;
  Tally failing;
  /// How many runs of failures the failing side has had.
  int streaks = 0;
  bool lastFailed = false;
};

} // namespace culprit
