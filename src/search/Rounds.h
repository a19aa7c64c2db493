#pragma once

#include "search/Search.h"

namespace culprit {

/// Machines that probe several states at once.
class Pool {
public:
  virtual ~Pool() = default;

  /// Begins a round, and returns how many probes it may have. At least 1.
  virtual size_t beginRound() = 0;
  virtual void start(const State &state) = 0;
  virtual void cancel(const State &state) = 0;
  /// Waits for one of the started probes, and returns its state.
  virtual State next() = 0;
  /// Of a probe that has ended: Bad if any run showed the failure.
  virtual Outcome outcomeOf(const State &state) = 0;
};

/// Tries the reverts of the best suspects, and then closes in on where the failure starts, in as
/// few rounds as the pool's size allows. It decides nothing: it returns the states that it has run
/// but for the bad end, for `search` to weigh first. Empty where the bad end does not fail.
std::vector<State> narrowInRounds(const std::vector<Candidate> &candidates, Pool &pool);

} // namespace culprit
