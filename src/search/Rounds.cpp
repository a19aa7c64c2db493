#include "search/Rounds.h"

#include <numeric>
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
    pool.start(position);
  bool reproduced = true;
  while (!waiting.empty()) {
    const size_t ended = pool.next();
    waiting.erase(ended);
    outcomes[ended] = Outcome::Untestable;
    // The bad end's own failure may show that an earlier result was of another.
    for (auto &[position, outcome] : outcomes)
      outcome = pool.outcomeAt(position);
    reproduced = !outcomes.contains(badEnd) || outcomes[badEnd] == Outcome::Bad;
    const Window window = windowOf(outcomes, badEnd);
    std::erase_if(waiting, [&](size_t position) {
      const bool matters = reproduced && (position == badEnd || window.isSplitAt(position));
      if (!matters)
        pool.cancel(position);
      return !matters;
    });
  }
  return reproduced;
}

} // namespace

std::vector<size_t> narrowInRounds(const std::vector<Candidate> &candidates, Pool &pool) {
  const size_t badEnd = candidates.size() - 1;
  Outcomes outcomes;
  for (;;) {
    const Window window = windowOf(outcomes, badEnd);
    std::vector<size_t> open;
    for (size_t position = window.first; position < window.last; ++position)
      if (!outcomes.contains(position))
        open.push_back(position);
    if (open.empty()) {
      const size_t first = std::max<size_t>(window.first, 1) - 1;
      std::vector<size_t> around(std::min(window.last + 1, badEnd) - first);
      std::iota(around.begin(), around.end(), first);
      return around;
    }
    const size_t workers = pool.beginRound();
    std::set<size_t> round;
    if (outcomes.empty())
      round.insert(badEnd);
    for (const size_t position : choose(open, workers - round.size(), workers, candidates))
      round.insert(position);
    if (!runRound(round, badEnd, pool, outcomes))
      return {};
  }
}

} // namespace culprit
