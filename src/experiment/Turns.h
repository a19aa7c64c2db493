#pragma once

#include "experiment/Experiment.h"
#include "search/Paired.h"
#include <array>

namespace culprit {

/// The chance of error that is allowed each time that a verdict's runs are looked at.
constexpr double doubtOfVerdict = 0.001;

/// Runs of two trials that measure, made in turns and now.
class Turns {
public:
  Turns(Experiment &experiment, Trial first, Trial second)
      : experiment(experiment), trials{std::move(first), std::move(second)} {}

  /// Runs two pairs more, or half as many again as it has. False where it has run too many, or
  /// for too long, to go on.
  bool runMore();
  /// The same until there are enough for a test, and then until the answer is clear.
  void runUntil(const Threshold &number, const std::function<bool()> &isClear);

  const std::vector<RunResult> &runsOf(size_t side) const { return runs.at(side); }
  size_t pairs() const { return runs[0].size(); }
  /// Whether each of the side's runs has the number. What follows needs that of both sides.
  bool has(const Threshold &number, size_t side) const;
  /// Whether each side gave the same number every time.
  bool isSteady(const Threshold &number) const;
  double median(const Threshold &number, size_t side) const;
  /// How much worse the second side is, if the first stands for `level`.
  PairedChange worsening(const Threshold &number, double level, double doubt) const;
  /// Without an outcome.
  ProbeRecord recordOf(const Threshold &number, size_t side) const;

private:
  std::vector<double> valuesOf(const Threshold &number, size_t side) const;

  Experiment &experiment;
  std::array<Trial, 2> trials;
  std::array<std::vector<RunResult>, 2> runs;
  double seconds = 0;
};

/// One result that stands for as many runs beside the threshold's reference as it takes to tell on
/// which side of the cut a noisy number is.
RunResult runBesideReference(Experiment &experiment, const Trial &trial);
/// The control of a number. It holds if the failing side is worse beyond chance.
ControlResult compareSides(Experiment &experiment, const Trial &passing, const Trial &failing);

} // namespace culprit
