#pragma once

#include "search/Search.h"

namespace culprit {

/// The rest of a range after a guilty commit, with that commit reverted all along it. Its position
/// 0 is the guilty commit's parent. Any failure of the test counts there.
class RestOfRange : public Oracle {
public:
  RestOfRange(Oracle &whole, size_t guilty) : whole(whole), guilty(guilty) {}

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
};

} // namespace culprit
