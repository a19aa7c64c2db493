#pragma once

#include "bisect/Bisection.h"
#include <cmath>

namespace culprit {

/// The share of a change that its steps are to explain.
constexpr double enoughExplained = 0.8;

/// What --threshold says: the change that counts.
struct LeastChange {
  double amount = 0;
  bool isPercent = false;

  /// Takes "5%", "8" or "". Throws Error for anything else.
  static LeastChange parse(const std::string &text);
  double at(double level) const { return isPercent ? std::abs(level) * amount / 100 : amount; }
};

/// What the bisection of a number has shown, in the positions of its series.
struct MeasuredConclusion {
  /// Of the largest step, if there is one.
  Conclusion conclusion;
  /// Empty where an end did not build. In its steps, "before" is the better side.
  std::optional<Measurement> measurement;
  /// Of all the searches.
  std::vector<ProbeRecord> probes;
};

/// Measures both ends, and then finds the steps between them, largest first, until they explain
/// most of the change. It leaves the experiment judging by the largest step. Throws Error where an
/// end runs, and gives no number.
MeasuredConclusion bisectNumber(Series &series, Experiment &experiment, const Rules &rules,
                                const LeastChange &least, const BisectionOptions &options);

/// How the number differs between two positions.
struct MeasuredEnds {
  /// Its cut is not set.
  Threshold number;
  double good = 0;
  double bad = 0;
  /// The second is worse beyond chance, and by enough.
  bool differ = false;
  /// Of that worsening. Empty for an exact number.
  std::optional<Interval> interval;
  /// The bad end's comes first. Either may be untestable.
  std::vector<ProbeRecord> records;

  double gap() const { return number.worse * (bad - good); }
};

/// Chooses the function that has got worse most, unless `followed` has one already.
MeasuredEnds measureEnds(Experiment &experiment, const Trial &good, const Trial &bad,
                         const std::optional<Threshold> &followed, const Rules &rules,
                         const LeastChange &least);
/// The share of a noisy number by which it may differ between two builds of the same speed.
double noiseFloorOf(const std::string &measure);

/// Throws Error where the speed of these tools says little: they are not optimised, or only one has
/// assertions.
void requireComparableSpeed(const fs::path &goodTools, const fs::path &badTools);
/// False where the measure is a speed, and CMake's settings are those of a build for debugging.
bool suitsMeasure(const std::string &measure, const Strings &settings);

/// Of the largest step, if there is one. `rules` are the values of --rules.
std::optional<KeptChange> changeOf(const MeasuredConclusion &measured, const Experiment &experiment,
                                   const Strings &rules);
/// Gives the verdict its numbers. `nameStep` says which commit or toolchain a step is.
void addMeasurement(const MeasuredConclusion &measured, bool isFix,
                    const std::function<void(MeasuredStep &)> &nameStep, Verdict &verdict);

} // namespace culprit
