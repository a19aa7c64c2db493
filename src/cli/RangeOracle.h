#pragma once

#include "cli/Options.h"
#include "experiment/RangeCosts.h"

namespace culprit {

/// Lets the search probe an inquiry's range, and tells the user how it is going.
class RangeOracle : public Oracle {
public:
  RangeOracle(Inquiry &inquiry, std::vector<Inquiry *> companions)
      : inquiry(inquiry), companions(std::move(companions)) {}

  Observation run(const SourceState &state) override;
  double cost(const SourceState &state) override;
  std::vector<size_t> rewritersOf(size_t position) override;
  bool failsJustAsBadEnd(size_t position) override;
  void probed(const SourceState &state, size_t candidatesLeft) override;

  /// Needed before `cost` is.
  std::optional<RangeCosts> costs;

private:
  const std::optional<Trial> &trialOf(const SourceState &state);

  Inquiry &inquiry;
  std::vector<Inquiry *> companions;
  std::map<SourceState, std::optional<Trial>> trials;
  std::set<SourceState> visited;
  /// What the probes after the bad end took, which is the best guess for the next ones.
  double secondsSpent = 0;
};

/// The range's commits as the search wants them.
std::vector<Candidate> candidatesOf(const Inquiry &inquiry, const RangeCosts &costs,
                                    const std::vector<Suspect> &suspects, bool allowReverts);

} // namespace culprit
