#include "search/Fix.h"

#include <algorithm>

namespace culprit {
namespace {

class FixSearch {
public:
  FixSearch(size_t blamed, const std::vector<Candidate> &candidates,
            const std::vector<Probed> &probed, Oracle &oracle, const SearchOptions &options)
      : blamed(blamed), last(candidates.size() - 1), candidates(candidates), probed(probed),
        oracle(oracle), options(options) {}

  /// Even a revert that cannot be tested casts doubt on the blame.
  Fix atRevert() {
    const size_t revert = candidates[blamed].revertedAt;
    if (revert == 0)
      return {};
    const Tally tally = tallyAt(revert);
    return tally.failures > 0 ? Fix() : Fix{revert, tally};
  }

  Fix atRewrite() {
    constexpr size_t mostTried = 4;
    std::vector<size_t> positions = oracle.rewritersOf(blamed);
    positions.resize(std::min(positions.size(), mostTried));
    for (const size_t position : positions)
      if (const Tally tally = tallyAt(position); isFixed(tally))
        return {position, tally};
    return {};
  }

  /// Any good stretch lies between the last failure of the early kind and the first of the late.
  Fix whereDetailsChange() {
    if (oracle.failsJustAsBadEnd(blamed) || revertMends())
      return {};
    std::vector<size_t> open;
    for (size_t position = blamed + 1; position < last; ++position)
      if (!candidates[position].inert)
        open.push_back(position);
    while (!open.empty()) {
      // Positions that have failed already cost nothing.
      auto next = std::ranges::find_if(open, [&](size_t at) { return probed[at].seen(); });
      if (next == open.end())
        next = open.begin() + std::ssize(open) / 2;
      const Tally tally = tallyAt(*next);
      if (isFixed(tally))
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
    Tally tally = probed[position].tally;
    if (tally.failures > 0 || probed[position].untestable)
      return tally;
    tally.add(oracle.run({position}));
    if (tally.failures == 0)
      tally = repeat([&] { return oracle.run({position}); }, options.patience(), tally);
    oracle.finished({position}, last - blamed + 1);
    return tally;
  }

  bool revertMends() {
    if (!candidates[blamed].revertible)
      return false;
    const State state = {last, {blamed}};
    const bool passes = oracle.run(state).outcome == Outcome::Good;
    oracle.finished(state, passes ? 1 : last - blamed + 1);
    return passes;
  }

  size_t blamed;
  size_t last;
  const std::vector<Candidate> &candidates;
  const std::vector<Probed> &probed;
  Oracle &oracle;
  const SearchOptions &options;
};

} // namespace

Fix findFix(const SearchResult &found, const std::vector<Candidate> &candidates,
            const std::vector<Probed> &probed, Oracle &oracle, const SearchOptions &options) {
  FixSearch search(found.positions[0], candidates, probed, oracle, options);
  Fix fix = search.atRevert();
  // A flaky test passes now and then with no fix.
  if (fix.position == 0 && found.failureRate == 0)
    fix = search.atRewrite();
  if (fix.position == 0 && found.failureRate == 0)
    fix = search.whereDetailsChange();
  return fix;
}

} // namespace culprit
