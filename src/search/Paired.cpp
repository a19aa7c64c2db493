#include "search/Paired.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <numeric>

namespace culprit {

PairedChange pairedChange(const std::vector<double> &first, const std::vector<double> &second,
                          double level, double doubt) {
  const bool byRatio = level > 0 && std::ranges::min(first) > 0 && std::ranges::min(second) > 0;
  std::vector<double> changes;
  changes.reserve(first.size());
  for (size_t pair = 0; pair < first.size(); ++pair)
    changes.push_back(byRatio ? std::log(second[pair] / first[pair]) : second[pair] - first[pair]);
  std::ranges::sort(changes);
  const std::ptrdiff_t trimmed = std::ssize(changes) / 5;
  const auto all = static_cast<double>(changes.size());
  const double kept = all - 2 * static_cast<double>(trimmed);
  const double mean = std::reduce(changes.begin() + trimmed, changes.end() - trimmed) / kept;

  // The error of a trimmed mean comes from the sample with its tails pulled in.
  std::fill_n(changes.begin(), trimmed, changes[trimmed]);
  std::fill_n(changes.rbegin(), trimmed, changes.rbegin()[trimmed]);
  const double centre = std::reduce(changes.begin(), changes.end()) / all;
  double squares = 0;
  for (const double change : changes)
    squares += (change - centre) * (change - centre);
  const double margin = quantile(boost::math::students_t(kept - 1), 1 - doubt / 2) *
                        std::sqrt(squares / (kept * (kept - 1)));
  // A wide interval must stay finite.
  const auto atLevel = [&](double change) {
    return byRatio ? level * std::expm1(std::min(change, 20.0)) : change;
  };
  return {atLevel(mean), atLevel(mean - margin), atLevel(mean + margin)};
}

double medianOf(std::vector<double> values) {
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

} // namespace culprit
