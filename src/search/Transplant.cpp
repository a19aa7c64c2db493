#include "search/Transplant.h"

#include <algorithm>

namespace culprit {
namespace {

Subset bestWithin(const std::vector<Transplant> &transplants, size_t mostObjects, bool onlyLikely) {
  Subset chosen;
  for (Subset stale;;) {
    std::pair<double, size_t> best = {0, 0};
    for (size_t index = 0; index < transplants.size(); ++index) {
      const auto more = static_cast<size_t>(std::ranges::count_if(
          transplants[index].objects, [&](size_t object) { return !stale.contains(object); }));
      if (!chosen.contains(index) && (transplants[index].isLikely || !onlyLikely) &&
          stale.size() + more <= mostObjects)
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
  size_t spent = 0;
  const auto add = [&](Subset chosen) {
    if (!rounds.empty() && std::ranges::includes(rounds.back(), chosen))
      return;
    spent += objectsOf(transplants, chosen);
    rounds.push_back(std::move(chosen));
  };
  for (size_t most = std::max(fewest, catchUp / 64); most <= catchUp / 4; most *= 4)
    add(bestWithin(transplants, most, /*onlyLikely=*/true));
  if (!rounds.empty() && spent < catchUp / 3)
    add(bestWithin(transplants, std::min(catchUp / 4, catchUp / 3 - spent), /*onlyLikely=*/false));
  return rounds;
}

bool isAffordable(const std::vector<Transplant> &transplants, const Subset &chosen,
                  size_t catchUp) {
  return objectsOf(transplants, chosen) <= catchUp / 4;
}

bool isTooDearForCheck(const std::vector<Transplant> &transplants, const Subset &chosen,
                       const std::vector<size_t> &objects, size_t catchUp) {
  constexpr size_t quickBuild = 128;
  Subset more(objects.begin(), objects.end());
  for (const size_t index : chosen)
    for (const size_t object : transplants[index].objects)
      more.erase(object);
  return catchUp > quickBuild && more.size() > catchUp / 32;
}

bool isOnlyCause(const SearchResult &result) {
  return result.status == Status::Found && result.failureRate == 0 && result.difference == 1 &&
         result.revertHelps != false && result.later.empty();
}

} // namespace culprit
