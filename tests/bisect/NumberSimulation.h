#pragma once

#include <cstddef>

namespace culprit {

struct NumberScore {
  int ranges = 0;
  int wrongBlames = 0;
  /// The ranges that have a step, and those in which all were named.
  int withSteps = 0;
  int found = 0;
  size_t runs = 0;
};

/// Bisects the time of seeded ranges through the real engine. A third have no regression, most have
/// one step of 10%, and some have two. Each run has 5% noise, one in twenty is an outlier of up to
/// three times as long, and the machine drifts, swings, and now and then jumps to another speed.
NumberScore simulateNumbers(unsigned firstSeed, int ranges);

} // namespace culprit
