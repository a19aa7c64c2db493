#pragma once

#include "search/Search.h"

#include <algorithm>
#include <random>
#include <set>

namespace culprit {

/// A simulated history whose answer is known.
struct World : Oracle {
  explicit World(size_t commits, unsigned seed = 0)
      : candidates(commits + 1), untestable(commits + 1), random(seed) {}

  Observation run(const State &state) override {
    if (untestable[state.position])
      return {Outcome::Untestable};
    if (state.position < testAddedAt)
      return {Outcome::Absent};
    const bool fixed = state.position >= fixedFrom && state.position < fixedUntil;
    const bool after =
        state.position >= guilty && !fixed &&
        std::find(state.reverted.begin(), state.reverted.end(), guilty) == state.reverted.end();
    return {std::bernoulli_distribution(after ? rateAfter : rateBefore)(random) ? Outcome::Bad
                                                                                : Outcome::Good};
  }

  double cost(const State &state) override {
    if (state.reverted.empty())
      return 1 + checkoutCost * static_cast<double>(candidates.size() - 1 - state.position);
    return 1 + checkoutCost * static_cast<double>(state.reverted.size());
  }

  void finished(const State &state, size_t /*candidatesLeft*/) override {
    builds += built.insert(state).second ? 1 : 0;
    spent += cost(state);
  }

  std::vector<size_t> rewritersOf(size_t position) override {
    return position == guilty ? rewriters : std::vector<size_t>();
  }

  bool failsJustAsBadEnd(size_t position) override { return position >= detailsChangeAt; }

  SearchResult solve() {
    const Tally badEnd = runSteadily(*this, {candidates.size() - 1}, Patience::UntilItFails);
    finished({candidates.size() - 1}, 0);
    return badEnd.failures == 0 ? SearchResult{Status::NotReproduced}
                                : search(candidates, badEnd, *this, {});
  }

  /// `git bisect run` with one run a commit. Returns the commit that it names, or 0.
  size_t bisectPlainly() {
    size_t good = 0;
    size_t bad = candidates.size() - 1;
    for (size_t skipped = 0; skipped + 1 < bad - good;) {
      const size_t position = good + 1 + ((bad - good - 1) / 2 + skipped) % (bad - good - 1);
      const Outcome outcome = run({position}).outcome;
      finished({position}, 0);
      skipped = outcome == Outcome::Untestable ? skipped + 1 : 0;
      if (outcome != Outcome::Untestable)
        (outcome == Outcome::Bad ? bad : good) = position;
    }
    return bad - good == 1 ? bad : 0;
  }

  std::vector<Candidate> candidates;
  std::vector<bool> untestable;
  /// 0 for nobody: then every commit has `rateAfter`.
  size_t guilty = 0;
  double rateBefore = 0;
  double rateAfter = 1;
  size_t testAddedAt = 0;
  size_t fixedFrom = 0;
  size_t fixedUntil = 0;
  std::vector<size_t> rewriters;
  size_t detailsChangeAt = 0;
  double checkoutCost = 1;
  std::mt19937 random;
  std::set<State> built;
  int builds = 0;
  double spent = 0;
};

} // namespace culprit
