#include "search/Planner.h"

#include <cmath>

namespace culprit {
namespace {

/// In bits: what finishing the proof is worth, and making a start on it.
constexpr double finishing = 0.8;
constexpr double starting = 0.3;
/// The weight of "nobody did it": the CI system saw the good end pass, and says so.
constexpr double nobody = 0.2;
/// The chance that a guilty commit's .cpp files can be reverted alone, and that this is enough.
constexpr double sourcesSuffice = 0.5;

/// What a probe says for its cost. Dividing by the whole cost would favour many small probes, each
/// of which leaves the expensive ones still to do.
double value(double bits, double seconds) { return bits / std::sqrt(seconds); }

double entropy(double chance) {
  return chance <= 0 || chance >= 1
             ? 0
             : -chance * std::log2(chance) - (1 - chance) * std::log2(1 - chance);
}

std::vector<double> weighted(std::vector<double> chances, const std::vector<double> &weights) {
  double total = 0;
  for (size_t position = 0; position < chances.size(); ++position)
    total += chances[position] *= weights[position];
  for (double &chance : chances)
    chance /= total;
  return chances;
}

/// Broken commits come in stretches.
std::vector<double> chancesOfTestable(const std::vector<Probed> &probed) {
  std::vector<double> chances(probed.size(), 1);
  for (const bool upwards : {false, true}) {
    // From the nearest untestable position, unless a tested one is nearer.
    double distance = 0;
    for (size_t step = 0; step < probed.size(); ++step) {
      const size_t at = upwards ? step : probed.size() - 1 - step;
      if (distance > 0)
        chances[at] *= distance / (distance + 3);
      if (probed[at].untestable)
        distance = 1;
      else
        distance = probed[at].seen() || distance == 0 ? 0 : distance + 1;
    }
  }
  return chances;
}

} // namespace

Planner::Planner(std::vector<Candidate> all, Oracle &oracle)
    : candidates(std::move(all)), oracle(oracle), leaning(candidates.size(), 1), shown(leaning) {
  const size_t last = candidates.size() - 1;
  double total = 0;
  double active = 0;
  double reached = 0;
  for (size_t position = 1; position <= last; ++position) {
    if (const Candidate &one = candidates[position]; !one.inert && !one.unlikely) {
      total += one.suspicion;
      reached += one.reach;
      ++active;
    }
  }
  // This much of the belief stays even, so the worst ranking costs about two more probes. Reading
  // errs far more often than a trace, so most of that part stays with what the test runs.
  constexpr double even = 0.3;
  const auto mixed = [&](double rest, double part, double whole) {
    return whole > 0 ? even * rest + (1 - even) * active * part / whole : rest;
  };
  for (size_t position = 1; position <= last && total > 0; ++position) {
    const Candidate &one = candidates[position];
    leaning[position] =
        one.unlikely ? even * even : mixed(mixed(1, one.reach, reached), one.suspicion, total);
  }
  leaning[0] = nobody;

  // Plain bisection jumps half the range, then a quarter, and so on.
  for (size_t jump = last; jump > 0; jump /= 2) {
    secondsLeft += oracle.cost({last - (jump + 1) / 2});
    ++probesLeft;
  }
  fullProbeSeconds = secondsLeft / probesLeft / 3;
}

Planner::Option Planner::bestCheckout(const std::vector<double> &chances,
                                      const std::vector<Probed> &probed) const {
  const auto proofShare = [&](size_t culprit, size_t otherEnd) {
    if (culprit >= probed.size() || otherEnd >= probed.size())
      return culprit == 0 ? chances[0] * finishing : 0.0;
    return chances[culprit] * (probed[otherEnd].seen() ? finishing : starting);
  };
  const std::vector<double> testable = chancesOfTestable(probed);
  Option best = {{}, -1};
  double after = 0;
  for (size_t position = 0; position < probed.size(); ++position) {
    after += chances[position];
    if (!probed[position].open)
      continue;
    double bits = entropy(after);
    if (!probed[position].seen())
      bits += proofShare(position, position - 1) + proofShare(position + 1, position);
    const double worth = value(bits * testable[position], oracle.cost({position}));
    if (worth > best.worth)
      best = {{position}, worth};
  }
  return best;
}

Planner::Option Planner::bestRevert(const std::vector<double> &chances) const {
  constexpr double negligible = 1e-3;
  constexpr size_t mostInGroup = 32;
  const size_t last = candidates.size() - 1;
  std::vector<std::pair<double, size_t>> ranked;
  for (size_t position = 1; position <= last && largestGroup > 0; ++position)
    if (candidates[position].revertible && chances[position] > negligible)
      ranked.emplace_back(chances[position] / oracle.cost({last, {position}}), position);
  std::ranges::sort(ranked, std::greater());

  Option best;
  const auto consider = [&](const State &state, double bits) {
    if (triedReverts.contains(state))
      return;
    const double worth = value(bits, oracle.cost(state));
    if (worth > best.worth)
      best = {state, worth};
  };
  const auto bitsOfProof = [](double chance) { return entropy(chance) + chance * finishing; };
  std::vector<size_t> group;
  double covered = 0;
  for (const auto &[promise, position] : ranked) {
    // Reverting the newest commit is only a weaker way of testing its parent.
    if (position != last)
      consider({last, {position}}, bitsOfProof(chances[position]));
    if (const State part = {last, {position}, true};
        oracle.cost(part) * 3 < oracle.cost({last, {position}}))
      consider(part, bitsOfProof(chances[position]) * sourcesSuffice);
    if (group.size() >= std::min(largestGroup, mostInGroup))
      continue;
    group.insert(std::ranges::upper_bound(group, position), position);
    covered += chances[position];
    if (group.size() > 1)
      consider({last, group}, entropy(covered));
  }
  return best;
}

Planner::Option Planner::bestOfAll(const std::vector<double> &chances,
                                   const std::vector<Probed> &probed) const {
  const Option checkout = bestCheckout(chances, probed);
  const Option revert = bestRevert(chances);
  return revert.worth > std::max(checkout.worth, 0.0) ? revert : checkout;
}

Planner::Option Planner::guidedChoice(const std::vector<double> &evidence,
                                      const std::vector<Probed> &probed) const {
  return bestOfAll(weighted(weighted(evidence, shown), leaning), probed);
}

Planner::Option Planner::unguidedChoice(const std::vector<double> &evidence,
                                        const std::vector<Probed> &probed) const {
  constexpr double mostExtraReverts = 8;
  // Until a revert has passed, those that failed may all have failed for another reason.
  constexpr double leastTrust = 0.2;
  std::vector<double> weights = shown;
  for (double &weight : weights)
    weight = revertsWork ? weight : std::max(weight, leastTrust);
  weights[0] *= nobody;
  const std::vector<double> chances = weighted(evidence, weights);
  Option checkout = bestCheckout(chances, probed);
  // A revert can still settle what unbuildable commits hide.
  const bool reverts = (revertsWork || checkout.worth < 0) && probesLeft > -mostExtraReverts;
  if (!reverts)
    return checkout;
  return checkout.worth < 0 ? guidedChoice(evidence, probed) : bestOfAll(chances, probed);
}

std::optional<State> Planner::next(const std::vector<double> &evidence,
                                   const std::vector<Probed> &probed) {
  Option best = probesLeft > 0 ? guidedChoice(evidence, probed) : Option{{}, -1};
  const bool guided = best.worth >= 0 && oracle.cost(best.state) <= secondsLeft;
  if (!guided) {
    probesLeft = std::min(probesLeft, 0.0);
    best = unguidedChoice(evidence, probed);
  }
  if (best.worth < 0)
    return std::nullopt;
  const double cost = oracle.cost(best.state);
  if (guided || !best.state.reverted.empty())
    probesLeft -= guided ? std::min(1.0, cost / fullProbeSeconds) : 1;
  secondsLeft -= cost;
  spent += cost;
  return best.state;
}

void Planner::learnFromRevert(const State &state, Outcome outcome) {
  // Neither result is certain: a later commit may depend on the reverted one, or repeat its fault.
  constexpr double surprising = 0.01;
  triedReverts.insert(state);
  if (state.sourcesOnly && outcome != Outcome::Good) {
    shown[state.reverted[0]] *= outcome == Outcome::Bad ? 1 - sourcesSuffice : 1;
  } else if (outcome == Outcome::Good || outcome == Outcome::Bad) {
    revertsWork |= outcome == Outcome::Good;
    for (size_t position = 0; position < shown.size(); ++position)
      if (std::ranges::binary_search(state.reverted, position) == (outcome == Outcome::Bad))
        shown[position] *= surprising;
  } else if (state.reverted.size() == 1) {
    candidates[state.reverted[0]].revertible = false;
  } else {
    largestGroup = std::min(largestGroup, state.reverted.size() / 2);
  }
}

} // namespace culprit
