#pragma once

#include "search/Search.h"

namespace culprit {

/// Machines that probe several positions at once.
class Pool {
public:
  virtual ~Pool() = default;

  /// Begins a round, and returns how many probes it may have. At least 1.
  virtual size_t beginRound() = 0;
  virtual void start(size_t position) = 0;
  virtual void cancel(size_t position) = 0;
  /// Waits for one of the started probes, and returns its position.
  virtual size_t next() = 0;
  /// Of a probe that has ended: Bad if any run showed the failure.
  virtual Outcome outcomeAt(size_t position) = 0;
};

/// Closes in on where the failure starts, in as few rounds as the pool's size allows. It decides
/// nothing: it returns the positions around that place, for `search` to weigh first. Empty where
/// the bad end does not fail, or is the only position that matters.
std::vector<size_t> narrowInRounds(const std::vector<Candidate> &candidates, Pool &pool);

} // namespace culprit
