#pragma once

#include "search/Search.h"

#include <array>

namespace culprit {

/// A probability over "commit i did it" and "nobody did it", each with how often the test fails
/// before and after. It starts even over the commits: only runs move it, never the ranking.
class Belief {
public:
  Belief(const std::vector<Candidate> &candidates, bool deterministic);

  /// Follows the runs of one state, to say which side of the culprit it is on.
  class Side {
  public:
    void observe(bool failed);
    double after() const;

  private:
    friend class Belief;
    /// For each model of the rates: before, after.
    std::vector<std::array<double, 2>> mass;
    std::vector<std::array<double, 2>> likelihood;
  };

  Side sideOf(size_t position) const;
  /// For a state that may be on either side, as a revert is.
  Side unknownSide() const;
  void absorb(size_t position, const Side &side);
  /// The test does not exist at `position`, so the failure is younger.
  void absorbAbsence(size_t position);

  /// By position; position 0 is "nobody".
  std::vector<double> probabilities() const;

private:
  Side emptySide() const;

  /// By position, then by model.
  std::vector<std::vector<double>> weights;
};

/// An inert commit's share of an ordinary one's belief. It is not 0, so that runs which contradict
/// the build graph win.
constexpr double inertShare = 1e-7;

} // namespace culprit
