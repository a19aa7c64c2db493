#pragma once

#include <cstddef>
#include <vector>

namespace culprit {

/// How much a second side's number differs from a first's, from runs of them in pairs.
struct PairedChange {
  double estimate = 0;
  double low = 0;
  double high = 0;
};

/// A paired t-test on the mean of the middle 60% (Tukey and McLaughlin), which outliers do not
/// move. Numbers above 0 are compared by their ratios, since a machine that slows down multiplies
/// them, and the result is what that ratio does to `level`. The true change is outside the interval
/// with the chance `doubt`. It takes at least two pairs.
PairedChange pairedChange(const std::vector<double> &first, const std::vector<double> &second,
                          double level, double doubt);

double medianOf(std::vector<double> values);

} // namespace culprit
