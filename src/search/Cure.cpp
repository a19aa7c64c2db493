#include "search/Cure.h"

#include <algorithm>

namespace culprit {
namespace {

class CureSearch {
public:
  CureSearch(size_t blamed, const std::vector<Candidate> &candidates,
             const std::vector<Site> &sites, Oracle &oracle, const SearchOptions &options)
      : blamed(blamed), last(candidates.size() - 1), candidates(candidates), sites(sites),
        oracle(oracle), options(options) {}

  /// Even a revert that cannot be tested casts doubt on the blame.
  Cure atRevert() {
    const size_t revert = candidates[blamed].revertedAt;
    if (revert == 0)
      return {};
    const Tally tally = tallyAt(revert);
    return tally.failures > 0 ? Cure() : Cure{revert, tally};
  }

  Cure atRewrite() {
    constexpr size_t mostTried = 4;
    std::vector<size_t> positions = oracle.rewritersOf(blamed);
    positions.resize(std::min(positions.size(), mostTried));
    for (const size_t position : positions)
      if (const Tally tally = tallyAt(position); isCured(tally))
        return {position, tally};
    return {};
  }

  /// Any good stretch lies between the last failure of the early kind and the first of the late.
  Cure whereDetailsChange() {
    if (oracle.failsJustAsBadEnd(blamed) || revertMends())
      return {};
    std::vector<size_t> open;
    for (size_t position = blamed + 1; position < last; ++position)
      if (!candidates[position].inert)
        open.push_back(position);
    while (!open.empty()) {
      // Positions that have failed already cost nothing.
      auto next = std::ranges::find_if(open, [&](size_t at) { return sites[at].seen(); });
      if (next == open.end())
        next = open.begin() + std::ssize(open) / 2;
      const Tally tally = tallyAt(*next);
      if (isCured(tally))
        return {*next, tally};
      if (tally.failures == 0)
        open.erase(next);
      else if (oracle.failsJustAsBadEnd(*next))
        open.erase(next, open.end());
      else
        open.erase(open.begin(), next + 1);
    }
    return {};
  }

private:
  /// One failure settles it, but a pass has to be steady.
  Tally tallyAt(size_t position) {
    Tally tally = sites[position].tally;
    if (tally.failures > 0 || sites[position].untestable)
      return tally;
    tally.add(oracle.run({position}));
    if (tally.failures == 0 && !options.deterministic)
      tally = runEnd(oracle, position, options);
    oracle.probed({position}, last - blamed + 1);
    return tally;
  }

  bool revertMends() {
    if (!candidates[blamed].revertible)
      return false;
    const SourceState state = {last, {blamed}};
    const bool passes = oracle.run(state).outcome == Outcome::Good;
    oracle.probed(state, passes ? 1 : last - blamed + 1);
    return passes;
  }

  size_t blamed;
  size_t last;
  const std::vector<Candidate> &candidates;
  const std::vector<Site> &sites;
  Oracle &oracle;
  const SearchOptions &options;
};

} // namespace

Cure findCure(const SearchResult &found, const std::vector<Candidate> &candidates,
              const std::vector<Site> &sites, Oracle &oracle, const SearchOptions &options) {
  CureSearch search(found.positions[0], candidates, sites, oracle, options);
  Cure cure = search.atRevert();
  // A flaky test passes now and then with no cure.
  if (cure.position == 0 && found.failureRate == 0)
    cure = search.atRewrite();
  if (cure.position == 0 && found.failureRate == 0)
    cure = search.whereDetailsChange();
  return cure;
}

} // namespace culprit
