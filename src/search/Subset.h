#pragma once

#include <functional>
#include <optional>
#include <set>
#include <vector>

namespace culprit {

/// One of the things among which the fewest are sought: a hunk, or a setting.
struct Member {
  /// Above 0. It orders the trials, and decides nothing.
  double suspicion = 1;
  /// Members of one group are kept together for as long as others can be told apart.
  size_t group = 0;
};

/// Indices of members.
using Subset = std::set<size_t>;

/// Tries a subset. Where that suffices, returns it, along with any others that it could not be
/// tried without.
using TrySubset = std::function<std::optional<Subset>(const Subset &)>;

/// Shrinks the whole, which is taken to suffice, to a subset from which no member can be left out.
/// As with commits, it bisects the order of suspicion for the first member that makes the
/// difference; then it looks for those that this one needs beside it.
Subset fewestThatSuffice(const std::vector<Member> &members, const TrySubset &attempt);

} // namespace culprit
