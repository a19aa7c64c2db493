#include "search/Subset.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace culprit {
namespace {

class Shrinker {
public:
  Shrinker(const std::vector<Member> &members, const TrySubset &attempt)
      : members(members), attempt(attempt), order(members.size()) {
    std::map<size_t, double> bestOfGroup;
    for (const Member &member : members)
      bestOfGroup[member.group] = std::max(bestOfGroup[member.group], member.suspicion);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t index) {
      const auto &[suspicion, group] = members[index];
      return std::tuple(-bestOfGroup[group], group, -suspicion);
    });
    best.insert(order.begin(), order.end());
  }

  Subset run() {
    for (Subset needed; !shrinksTo(needed) || best != needed;) {
      const auto next = nextNeeded(needed);
      if (!next)
        break;
      needed.insert(*next);
    }
    while (dropsOne()) {
    }
    return best;
  }

private:
  /// Whether the subset suffices, and has led to fewer members than the best so far.
  bool shrinksTo(const Subset &subset) {
    if (subset.empty() || subset.size() >= best.size())
      return false;
    if (!tried.contains(subset))
      tried[subset] = attempt(subset);
    if (const auto &enough = tried[subset]; !enough || enough->size() >= best.size())
      return false;
    best = *tried[subset];
    return true;
  }

  /// A length between the two that halves the suspicion, at the end of a group if one ends there.
  size_t splitOf(const std::vector<size_t> &rest, size_t tooFew, size_t enough) const {
    double total = 0;
    for (size_t at = tooFew; at < enough; ++at)
      total += members[rest[at]].suspicion;
    std::tuple<bool, double, size_t> chosen = {true, HUGE_VAL, 0};
    double sum = 0;
    for (size_t length = tooFew + 1; length < enough; ++length) {
      const Member &last = members[rest[length - 1]];
      sum += last.suspicion;
      chosen = std::min(
          chosen, {last.group == members[rest[length]].group, std::abs(sum - total / 2), length});
    }
    return std::get<2>(chosen);
  }

  /// The first member, in order, with which `needed` and those before it suffice.
  std::optional<size_t> nextNeeded(const Subset &needed) {
    std::vector<size_t> rest;
    std::ranges::copy_if(order, std::back_inserter(rest), [&](size_t index) {
      return best.contains(index) && !needed.contains(index);
    });
    if (rest.empty())
      return std::nullopt;
    size_t tooFew = 0;
    size_t enough = rest.size();
    while (enough - tooFew > 1) {
      const size_t length = splitOf(rest, tooFew, enough);
      Subset subset = needed;
      subset.insert(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(length));
      (shrinksTo(subset) ? enough : tooFew) = length;
    }
    return rest[enough - 1];
  }

  /// A subset that could not be tried counted as too few, which may have kept idle members in.
  bool dropsOne() {
    const Subset all = best;
    for (const size_t index : all) {
      Subset others = all;
      others.erase(index);
      if (shrinksTo({index}) || shrinksTo(others))
        return true;
      // Where it had to come back, it may go together with the member that called for it.
      for (const size_t caller : tried[others] ? others : Subset()) {
        Subset fewer = others;
        fewer.erase(caller);
        if (shrinksTo(fewer))
          return true;
      }
    }
    return false;
  }

  const std::vector<Member> &members;
  const TrySubset &attempt;
  std::vector<size_t> order;
  Subset best;
  std::map<Subset, std::optional<Subset>> tried;
};

} // namespace

Subset fewestThatSuffice(const std::vector<Member> &members, const TrySubset &attempt) {
  return Shrinker(members, attempt).run();
}

} // namespace culprit
