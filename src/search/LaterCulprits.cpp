#include "search/LaterCulprits.h"

#include <algorithm>

namespace culprit {
namespace {

/// The rest of the range after the last of `reverted`, with those commits reverted all along it.
/// Any failure of the test counts there.
class RestOfRange : public Oracle {
public:
  RestOfRange(Oracle &whole, std::vector<size_t> reverted)
      : whole(whole), reverted(std::move(reverted)) {}

  size_t start() const { return reverted.back(); }

  State inWhole(const State &state) const {
    State result = {start() + state.position, reverted};
    // A commit with itself reverted is its parent, which has been built already.
    if (state.position == 0) {
      --result.position;
      result.reverted.pop_back();
    }
    for (const size_t position : state.reverted)
      result.reverted.push_back(start() + position);
    return result;
  }

  Observation run(const State &state) override {
    Observation observation = whole.run(inWhole(state));
    if (observation.failsOtherwise)
      observation.outcome = Outcome::Bad;
    return observation;
  }
  double cost(const State &state) override { return whole.cost(inWhole(state)); }
  void finished(const State &state, size_t left) override { whole.finished(inWhole(state), left); }

private:
  Oracle &whole;
  std::vector<size_t> reverted;
};

} // namespace

RevertCheck checkRevert(size_t guilty, const std::vector<Candidate> &candidates, Oracle &oracle,
                        const SearchOptions &options) {
  constexpr size_t mostCulprits = 4;
  RevertCheck check;
  for (std::vector<size_t> reverted = {guilty}; reverted.size() < mostCulprits;) {
    RestOfRange rest(oracle, reverted);
    std::vector<Candidate> later(candidates.begin() + static_cast<std::ptrdiff_t>(rest.start()),
                                 candidates.end());
    for (Candidate &candidate : later)
      candidate.revertedAt -= candidate.revertedAt == 0 ? 0 : rest.start();
    later[0] = {};
    const size_t last = later.size() - 1;
    // With nothing after it that could matter, the revert is the passing side that has been run.
    Tally badEnd = {.passes = 1};
    if (!std::all_of(later.begin() + 1, later.end(), [](auto &one) { return one.inert; })) {
      badEnd = runSteadily(rest, {last}, options.patience());
      rest.finished({last}, badEnd.failures > 0 ? last : 1);
    }
    const Outcome outcome = badEnd.agreedOutcome();
    if (reverted.size() == 1 && (outcome == Outcome::Good || outcome == Outcome::Bad))
      check.helps = outcome == Outcome::Good;
    if (outcome != Outcome::Bad)
      break;
    SearchOptions plain = options;
    plain.first.clear();
    const SearchResult next = search(later, badEnd, rest, plain);
    if (next.status != Status::Found || next.failureRate > 0)
      break;
    const size_t position = next.positions[0];
    const bool byRevert = next.proof == Proof::Revert;
    check.later.push_back({rest.start() + position,
                           rest.inWhole(byRevert ? State{last, {position}} : State{position - 1}),
                           rest.inWhole({byRevert ? last : position})});
    if (byRevert)
      break;
    reverted.push_back(rest.start() + position);
  }
  return check;
}

} // namespace culprit
