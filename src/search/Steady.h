#pragma once

#include "culprit/model/Verdict.h"

#include <functional>

namespace culprit {

struct Observation {
  Outcome outcome = Outcome::Untestable;
  /// Of the test alone.
  double seconds = 0;
  /// It is untestable because the test ran, and failed in another way.
  bool failsOtherwise = false;
};

/// The runs of one trial.
struct Tally {
  int passes = 0;
  int failures = 0;
  /// Runs that said nothing of this failure.
  int others = 0;
  bool absent = false;
  double seconds = 0;

  int runs() const { return passes + failures + others; }
  void add(const Observation &observation);
  bool isFlaky() const { return passes > 0 && failures > 0; }
  /// More runs would be as useless as these.
  bool gaveNoAnswer() const;
  /// Untestable unless every run agrees.
  Outcome agreedOutcome() const;
};

/// A result is steady when this many runs agree, or at least two that took this long together.
constexpr int steadyRuns = 5;
constexpr double steadySeconds = 5;

/// How much it takes to believe a trial's runs.
enum class Patience : std::uint8_t {
  /// One run, as for a build.
  Once,
  Steady,
  /// For an end of the range. Unless every run fails, it gets several times as many, so that a rare
  /// failure shows and a flaky test's rate is known.
  UntilItFails,
  /// As many, however they end.
  Long
};

bool hasEnoughRuns(const Tally &tally, Patience patience);
/// Calls `run` until the tally has enough runs.
Tally repeat(const std::function<Observation()> &run, Patience patience, Tally tally = {});

} // namespace culprit
