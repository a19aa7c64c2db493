#include "search/Search.h"

#include "search/Belief.h"
#include "search/Cure.h"
#include "search/Planner.h"

#include <algorithm>

namespace culprit {
namespace {

/// A state that fails in another way gets a second run, in case that was a fluke.
constexpr int mostOtherResults = 2;

bool gaveNoAnswer(const Tally &tally) {
  return tally.absent || (tally.others >= mostOtherResults && tally.others > tally.runs() / 2);
}

void runOnce(Oracle &oracle, const SourceState &state, Tally &tally, Belief::Side *side) {
  const Observation observation = oracle.run(state);
  tally.add(observation);
  if (side != nullptr &&
      (observation.outcome == Outcome::Good || observation.outcome == Outcome::Bad))
    side->observe(observation.outcome == Outcome::Bad);
}

void repeatUntilSteady(Oracle &oracle, size_t position, const SearchOptions &options, Tally &tally,
                       Belief::Side *side) {
  const int runs = options.deterministic ? 1 : options.steadyRuns;
  // A failure that has not shown yet is worth a longer wait.
  const auto inTime = [&] {
    return tally.seconds < options.steadySeconds * (tally.failures > 0 ? 1 : 10);
  };
  while (tally.runs() < runs && !gaveNoAnswer(tally) && (tally.runs() < 2 || inTime()))
    runOnce(oracle, {position}, tally, side);
}

class Search {
public:
  /// Positions up to `floor` are known to be good, unless it is 0.
  Search(const std::vector<Candidate> &candidates, const Tally &badEnd, size_t floor,
         const Tally &atFloor, Oracle &oracle, const SearchOptions &options)
      : candidates(candidates), oracle(oracle), options(options), last(candidates.size() - 1),
        doubt((1 - options.confidence) / 5), belief(candidates, options.deterministic),
        planner(candidates, oracle), sites(candidates.size()) {
    Belief::Side side = belief.sideOf(last);
    for (int run = 0; run < badEnd.passes + badEnd.failures; ++run)
      side.observe(run < badEnd.failures);
    belief.absorb(last, side);
    sites[last].tally = badEnd;
    if (badEnd.passes > 0)
      planner.stopReverting();
    if (floor > 0) {
      belief.absorbAbsence(floor);
      sites[floor].tally = atFloor;
    }
  }

  SearchResult run(const std::vector<size_t> &first = {}) {
    for (const size_t position : first)
      probe(position);
    for (;;) {
      const std::vector<double> evidence = belief.probabilities();
      if (auto result = conclude(evidence)) {
        if (result->proof == Proof::Boundary && repeatSides(result->positions[0]))
          continue;
        return *result;
      }
      markOpenSites(evidence);
      const auto state = planner.next(evidence, sites);
      if (!state)
        return {Status::Ambiguous, remaining(evidence)};
      if (state->reverted.empty()) {
        probe(state->position);
      } else if (const auto confidence = tryRevert(*state)) {
        oracle.probed(*state, 1);
        return {Status::Found, state->reverted, Proof::Revert, *confidence};
      }
      oracle.probed(*state, remaining(belief.probabilities()).size());
    }
  }

  const std::vector<Site> &knownSites() const { return sites; }

private:
  bool exhausted(const Tally &tally) const {
    return gaveNoAnswer(tally) || (options.deterministic && tally.runs() > 0) ||
           tally.runs() >= options.mostRuns || tally.seconds >= options.mostSeconds;
  }

  /// Runs the test until the state's side is clear.
  void settle(const SourceState &state, Tally &tally, Belief::Side &side) const {
    constexpr int fewestRuns = 3;
    const auto clear = [&] {
      // A revert that fails only guides the search, so that is not worth confirming.
      if (!state.reverted.empty() && tally.failures > 0)
        return true;
      const bool repeated = tally.runs() >= fewestRuns || tally.seconds >= options.steadySeconds;
      return repeated && ((side.after() > 1 - doubt && tally.failures > 0) ||
                          (side.after() < doubt && tally.passes > 0));
    };
    do { // a chosen state always gets a run, so the search ends
      runOnce(oracle, state, tally, &side);
    } while (!exhausted(tally) && !clear());
  }

  void probe(size_t position) {
    Site &site = sites[position];
    lastProbed = position;
    Belief::Side side = belief.sideOf(position);
    settle({position}, site.tally, side);
    if (position == 0 && site.tally.failures > 0)
      repeatUntilSteady(oracle, position, options, site.tally, &side);
    belief.absorb(position, side);
    if (site.tally.absent)
      belief.absorbAbsence(position);
    if (site.seen())
      return;
    // Its inert neighbours are built from the same inputs.
    size_t first = position;
    while (first > 0 && candidates[first].inert)
      --first;
    for (size_t at = first; at <= last && (at == first || candidates[at].inert); ++at)
      sites[at].untestable = !sites[at].seen();
  }

  /// Three failures in a row may be a flake's. Returns whether there was a run left to make.
  bool repeatSides(size_t guilty) {
    constexpr int proofRuns = 8;
    bool ran = false;
    // The side that is still built goes first.
    const size_t first = lastProbed == guilty ? guilty : guilty - 1;
    for (const size_t position : {first, 2 * guilty - 1 - first}) {
      Tally &tally = sites[position].tally;
      Belief::Side side = belief.sideOf(position);
      while (!exhausted(tally) && tally.runs() < proofRuns &&
             tally.seconds < options.steadySeconds) {
        runOnce(oracle, {position}, tally, &side);
        ran = true;
      }
      belief.absorb(position, side);
    }
    return ran;
  }

  /// The confidence, where one commit's revert passes steadily.
  std::optional<double> tryRevert(const SourceState &state) {
    Tally tally;
    Belief::Side side = belief.unknownSide();
    settle(state, tally, side);
    const bool passes = tally.passes > 0 && tally.passes == tally.runs() && side.after() < doubt;
    const bool fails = tally.failures > 0 && tally.passes == 0;
    if (tally.passes > 0 && !passes)
      planner.stopReverting();
    Outcome outcome = fails ? Outcome::Bad : Outcome::Untestable;
    if (passes)
      outcome = Outcome::Good;
    planner.learnFromRevert(state, outcome);
    return passes && state.reverted.size() == 1 ? std::optional(1 - side.after()) : std::nullopt;
  }

  void markOpenSites(const std::vector<double> &evidence) {
    double after = 0;
    for (size_t position = 0; position <= last; ++position) {
      after += evidence[position];
      Site &site = sites[position];
      const bool unsettled = after > doubt && after < 1 - doubt;
      // However sure the search is, a proof needs the commit and its parent really run.
      const bool neededForProof =
          (evidence[position] > 0.5 && site.tally.failures == 0) ||
          (position < last && evidence[position + 1] > 0.5 && site.tally.passes == 0);
      site.open = !site.untestable && !exhausted(site.tally) && (unsettled || neededForProof);
    }
  }

  /// From the first commit that the runs have not excluded to the last.
  std::vector<size_t> remaining(const std::vector<double> &evidence) const {
    const double best = *std::max_element(evidence.begin() + 1, evidence.end());
    std::vector<size_t> positions;
    for (size_t position = 1; position <= last; ++position)
      if (evidence[position] >= best * doubt * 2)
        for (size_t at = positions.empty() ? position : positions.back() + 1; at <= position; ++at)
          positions.push_back(at);
    return positions;
  }

  /// The share of runs that failed from `first` on; 0 where all did.
  double failureRateFrom(size_t first) const {
    double passes = 0;
    double failures = 0;
    for (size_t position = first; position <= last; ++position) {
      passes += sites[position].tally.passes;
      failures += sites[position].tally.failures;
    }
    return passes == 0 ? 0 : failures / (failures + passes);
  }

  std::optional<SearchResult> conclude(const std::vector<double> &evidence) const {
    const auto best = static_cast<size_t>(std::ranges::max_element(evidence) - evidence.begin());
    if (evidence[best] < options.confidence || sites[best].tally.failures == 0)
      return std::nullopt;
    const double rate = failureRateFrom(best);
    if (best == 0)
      return SearchResult{
          rate > 0 ? Status::Flaky : Status::AlreadyFailing, {}, {}, evidence[0], rate};
    const Tally &parent = sites[best - 1].tally;
    if (parent.passes == 0 && !parent.absent)
      return std::nullopt;
    return SearchResult{Status::Found,
                        {best},
                        parent.absent ? Proof::Added : Proof::Boundary,
                        evidence[best],
                        rate};
  }

  const std::vector<Candidate> &candidates;
  Oracle &oracle;
  const SearchOptions &options;
  size_t last;
  size_t lastProbed = 0;
  /// The chance of error allowed for one state.
  double doubt;
  Belief belief;
  Planner planner;
  std::vector<Site> sites;
};

} // namespace

void Tally::add(const Observation &observation) {
  passes += observation.outcome == Outcome::Good ? 1 : 0;
  failures += observation.outcome == Outcome::Bad ? 1 : 0;
  others += observation.outcome == Outcome::Untestable ? 1 : 0;
  absent |= observation.outcome == Outcome::Absent;
  seconds += observation.seconds;
}

Tally runEnd(Oracle &oracle, size_t position, const SearchOptions &options) {
  Tally tally;
  repeatUntilSteady(oracle, position, options, tally, nullptr);
  return tally;
}

SearchResult search(const std::vector<Candidate> &candidates, const Tally &badEnd, Oracle &oracle,
                    const SearchOptions &options) {
  Cure cure;
  size_t earlier = 0;
  for (;;) {
    Search search(candidates, badEnd, cure.position, cure.tally, oracle, options);
    SearchResult result = search.run(earlier == 0 ? options.first : std::vector<size_t>());
    const bool cured = isCured(cure.tally);
    result.superseded = cured ? earlier : 0;
    if (earlier != 0 && !cured && result.status == Status::Ambiguous &&
        result.positions[0] == cure.position + 1)
      result.positions.insert(result.positions.begin(), earlier);
    if (!result.proof || result.proof == Proof::Revert)
      return result;
    earlier = result.positions[0];
    cure = findCure(result, candidates, search.knownSites(), oracle, options);
    if (cure.position == 0)
      return result;
  }
}

} // namespace culprit
