#include "search/Fix.h"

#include <cmath>

namespace culprit {
namespace {

class FixSearch {
public:
  FixSearch(SearchResult &found, const std::vector<Candidate> &candidates,
            const std::vector<Probed> &probed, double secondsSpent, Oracle &oracle,
            const SearchOptions &options)
      : found(found), blamed(found.positions[0]), last(candidates.size() - 1),
        candidates(candidates), probed(probed), secondsSpent(secondsSpent), oracle(oracle),
        options(options) {}

  /// Even a revert that cannot be tested casts doubt on the blame.
  Fix atRevert() {
    const size_t revert = candidates[blamed].revertedAt;
    if (revert == 0)
      return {};
    const Fix fix = tryPosition(revert);
    return fix.position != 0 || fix.tally.failures > 0 ? fix : Fix{revert, fix.tally};
  }

  Fix atRewrite() {
    constexpr size_t mostTried = 4;
    std::vector<size_t> positions = oracle.rewritersOf(blamed);
    positions.resize(std::min(positions.size(), mostTried));
    for (const size_t position : positions) {
      if (!isWorthBuilding({position}))
        continue;
      const Fix fix = tryPosition(position);
      if (fix.isProven)
        return fix;
      if (fix.tally.failures == 0)
        untestedRewrite = {position, fix.tally};
    }
    return {};
  }

  /// That casts doubt too, unless reverting the commit mends the bad end.
  Fix atUntestedRewrite() { return found.revertHelps.value_or(false) ? Fix() : untestedRewrite; }

  /// Reverts the commit on the bad end. If the test still fails there, another commit breaks it
  /// too, and the first one's failure may have been mended before that.
  Fix beforeNextCulprit() {
    if (found.proof != Proof::Boundary || found.without != 0 || !oracle.canRevert(blamed))
      return {};
    RestOfRange rest(oracle, blamed, /*takesAnyFailure=*/true);
    const std::vector<Candidate> later = rest.candidatesFrom(candidates);
    // With nothing after it that could matter, the revert is the passing side that has been run.
    if (std::all_of(later.begin() + 1, later.end(), [](auto &one) { return one.inert; })) {
      found.revertHelps = true;
      return {};
    }
    const State reverted = {last - blamed};
    if (!isWorthBuilding(rest.inWhole(reverted)))
      return {};
    Tally badEnd;
    Outcome side = sideOf(rest, reverted, badEnd);
    // The passing side has never failed, so a revert that sometimes does has not mended anything.
    if (found.difference == 1 && badEnd.failures > 0)
      side = Outcome::Bad;
    rest.finished(reverted, side == Outcome::Bad ? last - blamed : 1);
    if (side == Outcome::Good || side == Outcome::Bad)
      found.revertHelps = side == Outcome::Good;
    if (side != Outcome::Bad)
      return {};

    SearchOptions plain = options;
    plain.first.clear();
    const SearchResult next = search(later, badEnd, rest, plain);
    if (next.positions.empty())
      return {};
    if (next.status == Status::Found)
      listLaterCulprits(next, rest);
    const size_t before = blamed + next.positions[0] - 1;
    return before == blamed ? Fix() : tryPosition(before);
  }

  /// Any good stretch lies between the last failure of the early kind and the first of the late.
  Fix whereDetailsChange() {
    if (found.revertHelps.has_value() || found.without != 0 || oracle.failsJustAsBadEnd(blamed))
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
      Tally tally;
      const Outcome side = sideOf(oracle, {*next}, tally);
      oracle.finished({*next}, last - blamed + 1);
      if (side == Outcome::Good || side == Outcome::Absent)
        return {*next, tally, true};
      if (side != Outcome::Bad)
        open.erase(next);
      else if (oracle.failsJustAsBadEnd(*next))
        open.erase(next, open.end());
      else
        open.erase(open.begin(), next + 1);
    }
    return {};
  }

  /// Looks just before each later commit that may matter. A boundary has shown that the guilty
  /// commit fails without any of them; after a revert, that is the first thing to learn.
  Fix beforeLaterCommits() {
    constexpr size_t most = 100;
    std::vector<size_t> later;
    for (size_t position = blamed + 1; position <= last && later.size() <= most; ++position)
      if (!candidates[position].unlikely && oracle.mayMatter(position))
        later.push_back(position);
    if (!affordsChecksBefore(later))
      return withoutCheapOnesOf(later);
    found.skippedLateCheck |= later.size() > most;
    for (size_t first = blamed; !later.empty() && allowance >= 0; later.erase(later.begin())) {
      auto fix = tryBefore(later, first);
      // Nothing that has the one without the other builds, so no run of the test can part them.
      if (!fix && (first == blamed || found.revertHelps != true) && doesNotBuild(later[0] - 1)) {
        if (!failsWithoutBreaker(first, later[0] - 1)) {
          found = {Status::Ambiguous, {blamed, later[0]}};
          break;
        }
        fix = Fix();
      }
      found.skippedLateCheck |= !fix;
      if (fix && fix->position != 0)
        return *fix;
      first = later[0];
    }
    return {};
  }

private:
  bool canRevertAll(const std::vector<size_t> &positions) const {
    return std::ranges::all_of(positions, [&](size_t one) { return oracle.canRevert(one); });
  }

  bool affordsChecksBefore(const std::vector<size_t> &later) {
    if (later.empty() || options.confidence > SearchOptions().confidence)
      return true;
    double total = found.proof == Proof::Revert ? costOf({later[0] - 1}) : 0;
    if (canRevertAll(later))
      total = std::min(total, costOf({last, later}));
    // From one check to the next, a commit's files are compiled.
    for (size_t at = 0; at + 1 < later.size(); ++at)
      total += costOf({last, {later[at]}});
    return total <= allowance;
  }

  /// The verdict has to claim less whatever is run, so it gets one build: the bad end without the
  /// later commits that promise most for their cost. That passes where one of them is needed too,
  /// or has taken a mend away.
  Fix withoutCheapOnesOf(std::vector<size_t> later) {
    constexpr size_t most = 8;
    found.skippedLateCheck = true;
    std::ranges::stable_sort(later, std::greater(), [&](size_t position) {
      return candidates[position].suspicion / costOf({last, {position}});
    });
    State state = {last};
    for (double rank = 1; const size_t position : later) {
      State wider = state;
      wider.reverted.insert(std::ranges::upper_bound(wider.reverted, position), position);
      const double share = allowance / 4 / rank++;
      // A commit that another rewrites may be such a mend, and has to stay.
      if (wider.reverted.size() <= most && costOf(wider) - costOf(state) <= share &&
          oracle.canRevert(position) && oracle.rewritersOf(position).empty())
        state = std::move(wider);
    }
    Tally tally;
    return !state.reverted.empty() && sideIfAffordable(state, tally) == Outcome::Good
               ? Fix{state.reverted[0] - 1, {}, true}
               : Fix();
  }

  /// Runs a state between the commit at `first` and the `later` ones.
  std::optional<Fix> tryBefore(const std::vector<size_t> &later, size_t first) {
    const auto tryFrom = [&](size_t start) {
      return start == blamed && found.proof != Proof::Revert ? Fix() : tryBetween(start, later);
    };
    // The later commit may be what has left another's mend idle.
    size_t from = later[0] - 1;
    while (from > first && (candidates[from].unlikely || !oracle.mayHaveMattered(from)))
      --from;
    const std::optional<Fix> fix = tryFrom(from);
    if (fix || from == first)
      return fix;
    found.skippedLateCheck = true;
    return tryFrom(first);
  }

  /// For a position that gave no answer, although there was time to try it.
  bool doesNotBuild(size_t position) {
    return allowance >= 0 && !options.deterministic && !oracle.run({position}).failsOtherwise;
  }

  /// Empty where there is no time left for the state.
  std::optional<Outcome> sideIfAffordable(const State &state, Tally &tally) {
    allowance -= options.confidence <= SearchOptions().confidence ? costOf(state) : 0;
    if (allowance < 0)
      return std::nullopt;
    const Outcome side = sideOf(oracle, state, tally);
    oracle.finished(state, last - blamed + 1);
    return side;
  }

  double costOf(const State &state) const {
    return state.reverted.empty() && probed[state.position].seen() ? 0 : oracle.cost(state);
  }

  /// Where nothing builds from `first` to `position`: whether the guilty commit's failure shows
  /// there, once the commit that broke the build is reverted.
  bool failsWithoutBreaker(size_t first, size_t position) {
    const auto sideAt = [&](const State &state) {
      Tally tally;
      return sideIfAffordable(state, tally);
    };
    size_t breaker = first;
    while (breaker > 0 &&
           (probed[breaker - 1].untestable || sideAt({breaker - 1}) == Outcome::Untestable))
      --breaker;
    // A later one that stays may have mended the failure too, which no run can show.
    if (breaker == 0 || breaker == blamed || (breaker > blamed && !oracle.wasReverted(breaker)))
      return false;
    const State failing = position == breaker ? State{breaker - 1} : State{position, {breaker}};
    const State passing = position == blamed && breaker + 1 == blamed
                              ? State{breaker - 1}
                              : State{position, {breaker, blamed}};
    if (sideAt(failing) != Outcome::Bad || (breaker < blamed && sideAt(passing) != Outcome::Good))
      return false;
    found.stillFailing.push_back(failing);
    return true;
  }

  /// Runs one of the states that are alike from `first` until the `later` commits. Empty where none
  /// gives an answer in the time that is left.
  std::optional<Fix> tryBetween(size_t first, const std::vector<size_t> &later) {
    std::vector<State> states;
    for (size_t position = later[0]; position-- > first;)
      if (!probed[position].untestable)
        states.push_back({position});
    if (canRevertAll(later))
      states.push_back({last, later});
    std::ranges::stable_sort(states, {}, [&](const State &state) { return costOf(state); });
    for (const State &state : states) {
      Tally tally;
      const auto side = sideIfAffordable(state, tally);
      if (!side)
        break;
      if (side == Outcome::Bad) {
        found.stillFailing.push_back(state);
        return Fix();
      }
      if (side == Outcome::Untestable)
        continue;
      return state.reverted.empty() ? Fix{state.position, tally, true}
                                    : Fix{later[0] - 1, {}, true};
    }
    return std::nullopt;
  }

  /// A failure that was mended and then came back the same in every detail is rare. Looking for one
  /// is not worth more than twice the search, unless more than the usual confidence is asked for.
  bool isWorthBuilding(const State &state) {
    constexpr double alwaysAffordable = 120;
    const bool worth = oracle.cost(state) <= std::max(alwaysAffordable, 2 * secondsSpent) ||
                       options.confidence > SearchOptions().confidence ||
                       !oracle.failsJustAsBadEnd(blamed);
    found.skippedLateCheck |= !worth;
    return worth;
  }

  /// Whether the state is like the passing side or the failing one. One of the two always ends the
  /// same way, so a single run that ends otherwise places the state with the other.
  Outcome sideOf(Oracle &where, const State &state, Tally &tally) const {
    constexpr double allowedChance = 0.0005;
    const bool failsSteadily = found.failureRate == 0;
    const double needed = std::min<double>(
        options.mostRuns, std::log(allowedChance) / std::log(1 - found.difference / 1.5));
    const auto isOdd = [&] { return (failsSteadily ? tally.passes : tally.failures) > 0; };
    while (!hasEnoughRuns(tally, options.patience()) ||
           (found.difference < 1 && tally.runs() < needed && !isOdd() && !tally.gaveNoAnswer() &&
            tally.seconds < options.mostSeconds))
      tally.add(where.run(state));
    if (tally.absent || tally.gaveNoAnswer() || tally.passes + tally.failures == 0)
      return tally.agreedOutcome();
    return isOdd() == failsSteadily ? Outcome::Good : Outcome::Bad;
  }

  Fix tryPosition(size_t position) {
    if (probed[position].untestable)
      return {0, probed[position].tally};
    Tally tally;
    const Outcome side = sideOf(oracle, {position}, tally);
    oracle.finished({position}, last - blamed + 1);
    if (side == Outcome::Bad)
      found.stillFailing.push_back({position});
    const bool fixed = side == Outcome::Good || side == Outcome::Absent;
    return {fixed ? position : 0, tally, fixed};
  }

  void listLaterCulprits(const SearchResult &next, const RestOfRange &rest) {
    const auto [passing, failing] = next.sides(last - blamed);
    found.later = {{next.positions[0], passing, failing, next.difference}};
    found.later.insert(found.later.end(), next.later.begin(), next.later.end());
    for (LaterCulprit &culprit : found.later)
      culprit = {blamed + culprit.position, rest.inWhole(culprit.passing),
                 rest.inWhole(culprit.failing), culprit.difference};
  }

  SearchResult &found;
  size_t blamed;
  size_t last;
  const std::vector<Candidate> &candidates;
  const std::vector<Probed> &probed;
  double secondsSpent;
  Oracle &oracle;
  const SearchOptions &options;
  Fix untestedRewrite;
  /// What the checks before later commits may still cost.
  double allowance = std::max(240.0, 2 * secondsSpent);
};

} // namespace

Fix findFix(SearchResult &found, const std::vector<Candidate> &candidates,
            const std::vector<Probed> &probed, double secondsSpent, Oracle &oracle,
            const SearchOptions &options) {
  FixSearch search(found, candidates, probed, secondsSpent, oracle, options);
  if (found.proof == Proof::Revert)
    return search.beforeLaterCommits();
  for (const auto step : {&FixSearch::atRevert, &FixSearch::atRewrite,
                          &FixSearch::beforeNextCulprit, &FixSearch::atUntestedRewrite,
                          &FixSearch::whereDetailsChange, &FixSearch::beforeLaterCommits})
    if (const Fix fix = (search.*step)(); fix.position != 0)
      return fix;
  return {};
}

} // namespace culprit
