#include "search/Search.h"

#include "search/Belief.h"
#include "search/Fix.h"

namespace culprit {
namespace {

Observation runOnce(Oracle &oracle, const State &state, Belief::Side &side) {
  const Observation observation = oracle.run(state);
  if (observation.outcome == Outcome::Good || observation.outcome == Outcome::Bad)
    side.observe(observation.outcome == Outcome::Bad);
  return observation;
}

class Search {
public:
  /// Positions up to `floor` are known to be good, unless it is 0.
  Search(const std::vector<Candidate> &candidates, const Tally &badEnd, size_t floor,
         const Tally &atFloor, Oracle &oracle, const SearchOptions &options)
      : candidates(candidates), oracle(oracle), options(options), last(candidates.size() - 1),
        doubt((1 - options.confidence) / 5), belief(candidates, options.deterministic),
        planner(candidates, oracle), probed(candidates.size()),
        floorAssumesSteady(floor > 0 && badEnd.passes == 0) {
    Belief::Side side = belief.sideOf(last);
    for (int run = 0; run < badEnd.passes + badEnd.failures; ++run)
      side.observe(run < badEnd.failures);
    belief.absorb(last, side);
    probed[last].tally = badEnd;
    if (badEnd.passes > 0)
      planner.stopReverting();
    if (floor > 0) {
      belief.absorbAbsence(floor);
      probed[floor].tally = atFloor;
    }
  }

  SearchResult run(const std::vector<State> &first) {
    for (const State &state : first)
      if (state.reverted.empty() ? !probed[state.position].seen() : planner.mayRevert(state))
        if (auto result = visit(state))
          return *result;
    for (;;) {
      const bool goesOn = adaptToFlakiness();
      const std::vector<double> evidence = belief.probabilities();
      if (!goesOn)
        return {Status::Ambiguous, remaining(evidence)};
      if (auto result = conclude(evidence)) {
        // A test that is flaky from some commit on is not why the bad end always fails.
        if (result->status == Status::Found && result->failureRate > 0 && runBadEndLonger())
          continue;
        return *result;
      }
      markOpenPositions(evidence);
      const auto state = planner.next(evidence, probed);
      if (!state)
        return {Status::Ambiguous, remaining(evidence)};
      if (auto result = visit(*state))
        return *result;
    }
  }

  /// One pass was taken to show the floor good, and the bad end has now passed too.
  bool doubtsFloor() const { return floorAssumesSteady && probed[last].tally.passes > 0; }
  const std::vector<Probed> &results() const { return probed; }
  double secondsSpent() const { return planner.secondsSpent(); }

private:
  /// Returns a result where a revert settles the search.
  std::optional<SearchResult> visit(const State &state) {
    if (state.reverted.empty()) {
      probe(state.position);
    } else if (const auto confidence = tryRevert(state)) {
      oracle.finished(state, 1);
      return SearchResult{.status = Status::Found,
                          .positions = state.reverted,
                          .proof = Proof::Revert,
                          .confidence = *confidence,
                          .revertHelps = true,
                          .sourcesOnly = state.sourcesOnly};
    }
    oracle.finished(state, remaining(belief.probabilities()).size());
    return std::nullopt;
  }

  /// Runs the test until the state's side is clear.
  void settle(const State &state, Tally &tally, Belief::Side &side) const {
    const auto clear = [&] {
      // A revert that fails only guides the search, so that is not worth confirming.
      if (!state.reverted.empty() && tally.failures > 0)
        return true;
      // A flaky state may be on either side, until it is known whether the bad end is flaky too.
      if (tally.isFlaky() && badEndMayBeLucky())
        return true;
      return tally.runs() > 1 && ((side.after() > 1 - doubt && tally.failures > 0) ||
                                  (side.after() < doubt && tally.passes > 0));
    };
    do { // a chosen state always gets a run, so the search ends
      tally.add(runOnce(oracle, state, side));
    } while (!options.isExhausted(tally) && !clear());
  }

  void probe(size_t position) {
    Probed &here = probed[position];
    Belief::Side side = belief.sideOf(position);
    settle({position}, here.tally, side);
    if (position == 0 && here.tally.failures > 0)
      here.tally =
          repeat([&] { return runOnce(oracle, {0}, side); }, options.patienceAtEnds(), here.tally);
    belief.absorb(position, side);
    if (here.tally.absent)
      belief.absorbAbsence(position);
    if (here.seen())
      return;
    // Its inert neighbours are built from the same inputs.
    size_t first = position;
    while (first > 0 && candidates[first].inert)
      --first;
    for (size_t at = first; at <= last && (at == first || candidates[at].inert); ++at)
      probed[at].untestable = !probed[at].seen();
  }

  /// Returns whether the search can go on.
  bool adaptToFlakiness() {
    if (std::ranges::none_of(probed, &Tally::isFlaky, &Probed::tally))
      return true;
    if (options.steadyOnly)
      return false;
    runBadEndLonger();
    return !doubtsFloor();
  }

  bool badEndMayBeLucky() const {
    const Tally &tally = probed[last].tally;
    return tally.passes == 0 && !hasEnoughRuns(tally, Patience::Long);
  }

  /// Returns whether the bad end has never passed, and was run some more for that reason.
  bool runBadEndLonger() {
    if (!badEndMayBeLucky())
      return false;
    Tally &tally = probed[last].tally;
    Belief::Side side = belief.sideOf(last);
    tally = repeat([&] { return runOnce(oracle, {last}, side); }, Patience::Long, tally);
    belief.absorb(last, side);
    return true;
  }

  /// The confidence, where one commit's revert passes steadily.
  std::optional<double> tryRevert(const State &state) {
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
    // Where a later commit undid these lines, another may have written them again.
    const bool proves =
        passes && state.reverted.size() == 1 && !oracle.wasUndone(state.reverted[0]);
    return proves ? std::optional(1 - side.after()) : std::nullopt;
  }

  void markOpenPositions(const std::vector<double> &evidence) {
    double after = 0;
    for (size_t position = 0; position <= last; ++position) {
      after += evidence[position];
      Probed &here = probed[position];
      const bool unsettled = after > doubt && after < 1 - doubt;
      // However sure the search is, a proof needs the commit and its parent really run.
      const bool neededForProof =
          (evidence[position] > 0.5 && here.tally.failures == 0) ||
          (position < last && evidence[position + 1] > 0.5 && here.tally.passes == 0);
      here.open =
          !here.untestable && !options.isExhausted(here.tally) && (unsettled || neededForProof);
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
      passes += probed[position].tally.passes;
      failures += probed[position].tally.failures;
    }
    return passes == 0 ? 0 : failures / (failures + passes);
  }

  double differenceAt(size_t guilty) const {
    constexpr double least = 0.005;
    std::array<double, 2> runs = {0, 0};
    std::array<double, 2> failures = {0, 0};
    for (size_t position = 0; position <= last; ++position) {
      const Tally &tally = probed[position].tally;
      runs.at(position < guilty ? 0 : 1) += tally.passes + tally.failures;
      failures.at(position < guilty ? 0 : 1) += tally.failures;
    }
    return std::max(least, failures[1] / runs[1] - failures[0] / std::max(runs[0], 1.0));
  }

  std::optional<SearchResult> conclude(const std::vector<double> &evidence) const {
    const auto best = static_cast<size_t>(std::ranges::max_element(evidence) - evidence.begin());
    if (evidence[best] < options.confidence || probed[best].tally.failures == 0)
      return std::nullopt;
    const double rate = failureRateFrom(best);
    if (best == 0)
      return SearchResult{
          rate > 0 ? Status::Flaky : Status::AlreadyFailing, {}, {}, evidence[0], rate};
    const Tally &parent = probed[best - 1].tally;
    if (parent.passes == 0 && !parent.absent)
      return std::nullopt;
    return SearchResult{Status::Found,     {best}, parent.absent ? Proof::Added : Proof::Boundary,
                        evidence[best],    rate,   0,
                        differenceAt(best)};
  }

  const std::vector<Candidate> &candidates;
  Oracle &oracle;
  const SearchOptions &options;
  size_t last;
  /// The chance of error allowed for one state.
  double doubt;
  Belief belief;
  Planner planner;
  std::vector<Probed> probed;
  bool floorAssumesSteady;
};

/// Where the candidates are a stretch that does not build, searches it without its first commit.
void searchInBrokenBuild(SearchResult &result, const std::vector<Candidate> &candidates,
                         const std::vector<Probed> &probed, Oracle &oracle,
                         const SearchOptions &options) {
  const size_t breaker = result.positions.front();
  size_t size = result.positions.back() - breaker;
  if (size == 0 || !probed[breaker].untestable || probed[breaker - 1].tally.passes == 0 ||
      std::ranges::none_of(candidates, &Candidate::revertible))
    return;
  RestOfRange rest(oracle, breaker, /*takesAnyFailure=*/false);
  Tally end = runSteadily(rest, {size}, options.patienceAtEnds());
  // The commit that mends the build often rewrites the lines that broke it.
  if (end.gaveNoAnswer() && size > 1)
    end = runSteadily(rest, {--size}, options.patienceAtEnds());
  rest.finished({size}, result.positions.size());
  if (end.failures == 0)
    return;
  std::vector<Candidate> stretch(size + 1);
  for (size_t position = 1; position <= size; ++position)
    stretch[position].suspicion = candidates[breaker + position].suspicion;
  SearchResult inside = Search(stretch, end, 0, {}, rest, options).run({});
  if (inside.proof != Proof::Boundary)
    return;
  result = std::move(inside);
  result.positions[0] += breaker;
  result.without = breaker;
}

} // namespace

std::pair<State, State> SearchResult::sides(size_t last) const {
  const size_t guilty = positions.at(0);
  if (without != 0)
    return {guilty - 1 == without ? State{without - 1} : State{guilty - 1, {without}},
            {guilty, {without}}};
  return proof == Proof::Revert ? std::pair(State{last, {guilty}, sourcesOnly}, State{last})
                                : std::pair(State{guilty - 1}, State{guilty});
}

Tally runSteadily(Oracle &oracle, const State &state, Patience patience) {
  return repeat([&] { return oracle.run(state); }, patience);
}

SearchResult search(const std::vector<Candidate> &candidates, const Tally &badEnd, Oracle &oracle,
                    const SearchOptions &options) {
  Fix fix;
  SearchResult earlier;
  for (std::vector<State> first = options.first;; first.clear()) {
    Search search(candidates, badEnd, fix.position, fix.tally, oracle, options);
    SearchResult result = search.run(first);
    if (search.doubtsFloor())
      return culprit::search(candidates, search.results().back().tally, oracle, options);
    if (result.status == Status::Ambiguous && fix.position == 0)
      searchInBrokenBuild(result, candidates, search.results(), oracle, options);
    if (fix.isProven)
      (earlier.revertHelps == true ? result.with : result.superseded) = earlier.positions[0];
    else if (fix.position != 0 && result.status == Status::Ambiguous &&
             result.positions[0] == fix.position + 1)
      result.positions.insert(result.positions.begin(), earlier.positions[0]);
    if (!result.proof)
      return result;
    fix = findFix(result, candidates, search.results(), search.secondsSpent(), oracle, options);
    if (fix.position == 0)
      return result;
    earlier = std::move(result);
  }
}

} // namespace culprit
