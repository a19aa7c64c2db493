#include "search/Transplant.h"

#include <algorithm>
#include <functional>

namespace culprit {
namespace {

/// The commit with the most suspicion for each object that it adds, of those that `fit`.
std::optional<size_t> bestNext(const std::vector<Transplant> &transplants, const Subset &chosen,
                               const std::function<bool(size_t)> &fits) {
  Subset stale;
  for (const size_t index : chosen)
    stale.insert(transplants[index].objects.begin(), transplants[index].objects.end());
  std::pair<double, size_t> best = {0, 0};
  for (size_t index = 0; index < transplants.size(); ++index) {
    const auto more = std::ranges::count_if(transplants[index].objects,
                                            [&](size_t object) { return !stale.contains(object); });
    const std::pair worth = {transplants[index].suspicion / static_cast<double>(1 + more), index};
    if (worth.first > 0 && worth > best && !chosen.contains(index) && fits(index))
      best = worth;
  }
  return best.first > 0 ? std::optional(best.second) : std::nullopt;
}

Subset with(Subset subset, size_t index) {
  subset.insert(index);
  return subset;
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
  const size_t first = std::max<size_t>(8, catchUp / 128);
  std::vector<Subset> rounds;
  Subset chosen;
  size_t spent = 0;
  // A round takes commits until it costs as much as all before it. Returns whether it took any.
  const auto addRound = [&](size_t most, bool onlyLikely) {
    Subset added;
    const auto fits = [&](size_t index) {
      return (transplants[index].isLikely || !onlyLikely) &&
             objectsOf(transplants, with(chosen, index)) <= most &&
             spent + objectsOf(transplants, with(added, index)) <= catchUp / 3;
    };
    while (rounds.empty() || objectsOf(transplants, added) < std::max(spent, first)) {
      const auto next = bestNext(transplants, chosen, fits);
      if (!next)
        break;
      chosen.insert(*next);
      added.insert(*next);
    }
    spent += objectsOf(transplants, added);
    if (rounds.empty() || !added.empty())
      rounds.push_back(chosen);
    return !added.empty();
  };
  if (first > catchUp / 4)
    return {};
  addRound(first, /*onlyLikely=*/true);
  for (const bool onlyLikely : {true, false})
    while (addRound(catchUp / 4, onlyLikely))
      ;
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
