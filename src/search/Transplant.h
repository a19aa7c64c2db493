#pragma once

#include "search/Search.h"
#include "search/Subset.h"

namespace culprit {

/// A commit that a build lacks, and that could be added to it.
struct Transplant {
  /// How likely it is to change the test's result. 0 where nothing suggests that it can.
  double suspicion = 0;
  /// The objects that it makes stale, by any numbering.
  std::vector<size_t> objects;
  /// Those that are not wait until all the others have been tried.
  bool isLikely = true;
};

size_t objectsOf(const std::vector<Transplant> &transplants, const Subset &chosen);

/// Ever larger sets of commits to add to a build, the most suspicion for each object first.
/// Building the bad end would compile `catchUp` objects, and all of these together compile at most
/// a third of that. Empty where that is too few to be worth avoiding.
std::vector<Subset> roundsOfTransplants(const std::vector<Transplant> &transplants, size_t catchUp);

/// Whether a set of commits is as cheap as the largest round.
bool isAffordable(const std::vector<Transplant> &transplants, const Subset &chosen, size_t catchUp);

/// Whether a commit with these objects adds too much to the chosen ones for a mere check of the
/// result. None does where the bad end itself is built in a few minutes.
bool isTooDearForCheck(const std::vector<Transplant> &transplants, const Subset &chosen,
                       const std::vector<size_t> &objects, size_t catchUp);

/// Whether a search among added commits has found one that alone makes a steady difference. Where
/// several fail, some may do so only on the older tree.
bool isOnlyCause(const SearchResult &result);

/// Whether the commits before the suspect have to be added too. Where it cannot be reverted,
/// another that fails too would go unnoticed, so it must not lack what it may rely on.
inline bool needsEarlierCommits(const SearchResult &result) { return !result.revertHelps; }

} // namespace culprit
