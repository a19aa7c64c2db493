#include "search/Belief.h"

#include <algorithm>
#include <numeric>

namespace culprit {
namespace {

/// How often the test fails on each side of the culprit, and how likely that is if there is a
/// culprit, and if there is none. With none, every commit is "after".
struct Model {
  std::array<double, 2> rates;
  double withCulprit;
  double withNobody;
};

/// Google's culprit finder found no culprit in 39% of its breakages.
constexpr double nobodyPrior = 0.35;

const std::vector<Model> &models() {
  static const std::vector<Model> all = [] {
    std::vector<Model> list = {{{0, 1}, 0.86, 0.4}};
    for (const double rate : {0.01, 0.025, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 0.97})
      list.push_back({{0, rate}, 0.01, 0.06});
    // A test that was flaky already, and then broke for good.
    for (const double rate : {0.03, 0.1, 0.3, 0.5})
      list.push_back({{rate, 1}, 0.01, 0});
    return list;
  }();
  return all;
}

} // namespace

Belief::Belief(const std::vector<Candidate> &candidates, bool deterministic) {
  const auto active = static_cast<double>(std::count_if(
      candidates.begin() + 1, candidates.end(), [](const Candidate &one) { return !one.inert; }));
  for (size_t position = 0; position < candidates.size(); ++position) {
    const double share =
        (1 - nobodyPrior) * (candidates[position].inert ? inertShare : 1) / std::max(active, 1.0);
    std::vector<double> &row = weights.emplace_back();
    for (const Model &model : models())
      row.push_back(position == 0 ? nobodyPrior * model.withNobody : share * model.withCulprit);
    if (deterministic)
      row.resize(1);
  }
}

void Belief::Side::observe(bool failed) {
  double total = 0;
  for (size_t model = 0; model < mass.size(); ++model) {
    for (size_t side = 0; side < 2; ++side) {
      const double rate = models()[model].rates[side];
      likelihood[model][side] *= failed ? rate : 1 - rate;
      total += likelihood[model][side] * mass[model][side];
    }
  }
  for (size_t model = 0; model < mass.size(); ++model)
    for (size_t side = 0; side < 2; ++side)
      likelihood[model][side] =
          mass[model][side] > 0 && total > 0 ? std::min(likelihood[model][side] / total, 1e300) : 0;
}

double Belief::Side::after() const {
  std::array<double, 2> sums = {0, 0};
  for (size_t model = 0; model < mass.size(); ++model)
    for (size_t side = 0; side < 2; ++side)
      sums[side] += mass[model][side] * likelihood[model][side];
  return sums[0] + sums[1] > 0 ? sums[1] / (sums[0] + sums[1]) : 0.5;
}

Belief::Side Belief::emptySide() const {
  Side side;
  side.mass.assign(weights[0].size(), {0, 0});
  side.likelihood.assign(weights[0].size(), {1, 1});
  return side;
}

Belief::Side Belief::sideOf(size_t position) const {
  Side side = emptySide();
  for (size_t culprit = 0; culprit < weights.size(); ++culprit)
    for (size_t model = 0; model < side.mass.size(); ++model)
      side.mass[model][culprit <= position ? 1 : 0] += weights[culprit][model];
  return side;
}

Belief::Side Belief::unknownSide() const {
  Side side = sideOf(0);
  for (auto &[before, after] : side.mass) {
    before /= 2;
    after += before;
  }
  return side;
}

void Belief::absorb(size_t position, const Side &side) {
  for (size_t culprit = 0; culprit < weights.size(); ++culprit)
    for (size_t model = 0; model < side.mass.size(); ++model)
      weights[culprit][model] *= side.likelihood[model][culprit <= position ? 1 : 0];
}

void Belief::absorbAbsence(size_t position) {
  for (size_t culprit = 0; culprit <= position; ++culprit)
    std::ranges::fill(weights[culprit], 0);
}

std::vector<double> Belief::probabilities() const {
  std::vector<double> shares;
  shares.reserve(weights.size());
  for (const std::vector<double> &row : weights)
    shares.push_back(std::accumulate(row.begin(), row.end(), 0.0));
  const double total = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double &share : shares)
    share = total > 0 ? share / total : 1 / static_cast<double>(shares.size());
  return shares;
}

} // namespace culprit
