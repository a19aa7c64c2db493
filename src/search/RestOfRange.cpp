#include "search/Fix.h"

namespace culprit {

State RestOfRange::inWhole(const State &state) const {
  // A commit with itself reverted is its parent, which has been built already.
  if (state.position == 0)
    return {guilty - 1};
  State result = {guilty + state.position, {guilty}};
  for (const size_t position : state.reverted)
    result.reverted.push_back(guilty + position);
  return result;
}

std::vector<Candidate> RestOfRange::candidatesFrom(const std::vector<Candidate> &all) const {
  std::vector<Candidate> rest(all.begin() + static_cast<std::ptrdiff_t>(guilty), all.end());
  rest[0] = {};
  for (Candidate &candidate : rest)
    candidate.revertedAt -= candidate.revertedAt == 0 ? 0 : guilty;
  return rest;
}

Observation RestOfRange::run(const State &state) {
  Observation observation = whole.run(inWhole(state));
  if (observation.failsOtherwise && takesAnyFailure)
    observation.outcome = Outcome::Bad;
  return observation;
}

} // namespace culprit
