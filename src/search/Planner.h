#pragma once

#include "search/Search.h"

#include <algorithm>
#include <set>

namespace culprit {

/// What is known of one position.
struct Probed {
  Tally tally;
  /// More runs there would settle something.
  bool open = true;
  bool untestable = false;

  bool seen() const { return tally.passes + tally.failures > 0 || tally.absent; }
};

/// Picks the next state: the one that says most for what it costs to build. The ranking and the
/// reverts' results guide it, and reach the verdict in no other way.
class Planner {
public:
  Planner(std::vector<Candidate> candidates, Oracle &oracle);

  /// `evidence` is from Belief. Empty where no state is left that could tell anything.
  std::optional<State> next(const std::vector<double> &evidence, const std::vector<Probed> &probed);
  void learnFromRevert(const State &state, Outcome outcome);
  bool mayRevert(const State &state) const {
    return largestGroup > 0 && std::ranges::all_of(state.reverted, [&](size_t position) {
             return candidates[position].revertible;
           });
  }
  void stopReverting() { largestGroup = 0; }
  /// The estimated cost of the states that it has picked.
  double secondsSpent() const { return spent; }

private:
  struct Option {
    State state;
    double worth = 0;
  };

  Option guidedChoice(const std::vector<double> &evidence, const std::vector<Probed> &probed) const;
  /// Without the ranking.
  Option unguidedChoice(const std::vector<double> &evidence,
                        const std::vector<Probed> &probed) const;
  Option bestOfAll(const std::vector<double> &chances, const std::vector<Probed> &probed) const;
  Option bestCheckout(const std::vector<double> &chances, const std::vector<Probed> &probed) const;
  Option bestRevert(const std::vector<double> &chances) const;

  std::vector<Candidate> candidates;
  Oracle &oracle;
  /// By position: what the ranking says, and what the reverts have.
  std::vector<double> leaning;
  std::vector<double> shown;
  bool revertsWork = false;
  std::set<State> triedReverts;
  size_t largestGroup = SIZE_MAX;
  /// What may be spent on guided probes before the search drops the ranking.
  double secondsLeft = 0;
  double probesLeft = 0;
  /// A cheaper probe counts as only a part of one.
  double fullProbeSeconds = 0;
  double spent = 0;
};

} // namespace culprit
