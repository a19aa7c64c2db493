#include "search/Transplant.h"

#include <algorithm>

namespace culprit {
namespace {

Subset bestWithin(const std::vector<Transplant> &transplants, size_t mostObjects) {
  Subset chosen;
  for (Subset stale;;) {
    std::pair<double, size_t> best = {0, 0};
    for (size_t index = 0; index < transplants.size(); ++index) {
      const auto more = static_cast<size_t>(std::ranges::count_if(
          transplants[index].objects, [&](size_t object) { return !stale.contains(object); }));
      if (!chosen.contains(index) && stale.size() + more <= mostObjects)
        best =
            std::max(best, {transplants[index].suspicion / static_cast<double>(1 + more), index});
    }
    if (best.first == 0)
      return chosen;
    chosen.insert(best.second);
    stale.insert(transplants[best.second].objects.begin(), transplants[best.second].objects.end());
  }
}

} // namespace

size_t objectsOf(const std::vector<Transplant> &transplants, const Subset &chosen) {
  Subset stale;
  for (const size_t index : chosen)
    stale.insert(transplants[index].objects.begin(), transplants[index].objects.end());
  return stale.size();
}

std::vector<Subset> roundsOfTransplants(const std::vector<Transplant> &transplants,
                                        size_t catchUp) {
  // Even the first round has room for more than the best suspect. A commit may fail on the older
  // tree only because another is missing there.
  constexpr size_t fewest = 8;
  std::vector<Subset> rounds;
  for (size_t most = std::max(fewest, catchUp / 64); most <= catchUp / 4; most *= 4)
    if (Subset chosen = bestWithin(transplants, most); rounds.empty() || chosen != rounds.back())
      rounds.push_back(std::move(chosen));
  return rounds;
}

bool isOnlyCause(const SearchResult &result) {
  return result.status == Status::Found && result.failureRate == 0 && result.difference == 1 &&
         result.revertHelps == true && result.later.empty();
}

} // namespace culprit
