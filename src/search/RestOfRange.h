#pragma once

#include "search/Search.h"

namespace culprit {

/// The rest of a range after a commit that breaks the test or the build, with that commit reverted
/// all along it. Its position 0 is that commit's parent.
class RestOfRange : public Oracle {
public:
  RestOfRange(Oracle &whole, size_t guilty, bool takesAnyFailure)
      : whole(whole), guilty(guilty), takesAnyFailure(takesAnyFailure) {}

  State inWhole(const State &state) const;
  std::vector<Candidate> candidatesFrom(const std::vector<Candidate> &all) const;

  Observation run(const State &state) override;
  /// The guilty commit has to stay reverted whole, so no part of another is on offer.
  double cost(const State &state) override { return whole.cost(inWhole(state)); }
  bool canRevert(size_t position) override { return whole.canRevert(guilty + position); }
  void finished(const State &state, size_t left) override { whole.finished(inWhole(state), left); }

private:
  Oracle &whole;
  size_t guilty;
  bool takesAnyFailure;
};

} // namespace culprit
