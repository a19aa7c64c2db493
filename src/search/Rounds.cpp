#include "search/Rounds.h"

#include <algorithm>
#include <map>
#include <set>

namespace culprit {
namespace {

using Outcomes = std::map<size_t, Outcome>;

/// The failure starts at a position from `first` to `last`; 0 means before the range.
struct Window {
  size_t first;
  size_t last;

  bool isSplitAt(size_t position) const { return position >= first && position < last; }
};

Window windowOf(const Outcomes &outcomes, size_t badEnd) {
  Window window = {0, badEnd};
  for (const auto &[position, outcome] : outcomes)
    if (outcome == Outcome::Good || outcome == Outcome::Absent)
      window.first = position + 1;
  for (const auto &[position, outcome] : outcomes)
    if (outcome == Outcome::Bad && position >= window.first)
      window.last = std::min(window.last, position);
  return window;
}

/// Splits the open positions into parts of like suspicion, but none so large that it would take
/// another round.
std::vector<size_t> choose(const std::vector<size_t> &open, size_t probes, size_t workers,
                           const std::vector<Candidate> &candidates) {
  if (open.size() <= probes)
    return open;
  const size_t gaps = open.size() + 1;
  size_t largest = 1;
  while ((probes + 1) * largest < gaps)
    largest *= workers + 1;
  std::vector<double> upTo = {0};
  for (const size_t position : open)
    upTo.push_back(upTo.back() + (position == 0 ? 0 : candidates[position].suspicion));
  const double total = upTo.back() + candidates[open.back() + 1].suspicion;
  std::vector<size_t> chosen;
  size_t cut = 0;
  for (size_t left = probes; left > 0; --left) {
    const double wanted = upTo[cut] + (total - upTo[cut]) / static_cast<double>(left + 1);
    const auto bySuspicion =
        static_cast<size_t>(std::ranges::lower_bound(upTo, wanted) - upTo.begin());
    cut = std::clamp(bySuspicion, std::max(cut + 1, gaps - std::min(gaps, left * largest)),
                     std::min(cut + largest, gaps - left));
    chosen.push_back(open[cut - 1]);
  }
  return chosen;
}

/// False where the bad end turns out not to fail.
bool runRound(std::set<size_t> waiting, size_t badEnd, Pool &pool, Outcomes &outcomes) {
  for (const size_t position : waiting)
    pool.start({position});
  bool reproduced = true;
  while (!waiting.empty()) {
    const size_t ended = pool.next().position;
    waiting.erase(ended);
    outcomes[ended] = Outcome::Untestable;
    // The bad end's own failure may show that an earlier result was of another.
    for (auto &[position, outcome] : outcomes)
      outcome = pool.outcomeOf({position});
    reproduced = !outcomes.contains(badEnd) || outcomes[badEnd] == Outcome::Bad;
    const Window window = windowOf(outcomes, badEnd);
    std::erase_if(waiting, [&](size_t position) {
      const bool matters = reproduced && (position == badEnd || window.isSplitAt(position));
      if (!matters)
        pool.cancel({position});
      return !matters;
    });
  }
  return reproduced;
}

/// The reverts that are likely enough to be worth a round, best first.
std::vector<State> likelyReverts(const std::vector<Candidate> &candidates) {
  constexpr double likely = 0.15;
  const size_t badEnd = candidates.size() - 1;
  double total = 0;
  for (size_t position = 1; position <= badEnd; ++position)
    total += candidates[position].suspicion;
  std::vector<State> reverts;
  // Reverting the newest commit is only a weaker way of testing its parent.
  for (size_t position = 1; position < badEnd; ++position)
    if (candidates[position].revertible && candidates[position].suspicion >= likely * total)
      reverts.push_back({badEnd, {position}});
  std::ranges::stable_sort(reverts, std::greater(), [&](const State &state) {
    return candidates[state.reverted[0]].suspicion;
  });
  return reverts;
}

/// Runs the bad end beside as many of `reverts` as there are other workers, and drops the rest.
void runRevertRound(std::vector<State> &reverts, size_t badEnd, Pool &pool) {
  reverts.resize(std::min(reverts.size(), std::max<size_t>(pool.beginRound(), 2) - 1));
  pool.start({badEnd});
  for (const State &state : reverts)
    pool.start(state);
  for (size_t ended = 0; ended <= reverts.size(); ++ended)
    pool.next();
}

} // namespace

std::vector<State> narrowInRounds(const std::vector<Candidate> &candidates, Pool &pool) {
  const size_t badEnd = candidates.size() - 1;
  Outcomes outcomes;
  std::vector<State> states = likelyReverts(candidates);
  if (!states.empty()) {
    runRevertRound(states, badEnd, pool);
    outcomes[badEnd] = pool.outcomeOf({badEnd});
    if (outcomes[badEnd] != Outcome::Bad)
      return {};
    if (std::ranges::any_of(states,
                            [&](auto &one) { return pool.outcomeOf(one) == Outcome::Good; }))
      return states;
  }
  for (;;) {
    const Window window = windowOf(outcomes, badEnd);
    std::vector<size_t> open;
    for (size_t position = window.first; position < window.last; ++position)
      if (!outcomes.contains(position))
        open.push_back(position);
    if (open.empty())
      break;
    const size_t workers = pool.beginRound();
    std::set<size_t> round;
    if (outcomes.empty())
      round.insert(badEnd);
    for (const size_t position : choose(open, workers - round.size(), workers, candidates))
      round.insert(position);
    if (!runRound(round, badEnd, pool, outcomes))
      return {};
  }
  for (const auto &[position, outcome] : outcomes)
    if (position != badEnd)
      states.push_back({position});
  return states;
}

} // namespace culprit
