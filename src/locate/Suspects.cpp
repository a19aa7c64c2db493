#include "locate/Suspects.h"

#include <cmath>
#include <numeric>

namespace culprit {
namespace {

/// Log-odds for each clue. docs/performance.md says which were fitted, and how.
constexpr std::array<double, ClueCount> weights = {
    4.7,  // TouchesImplementation
    2.8,  // SharesNames
    3.4,  // SharesWords
    2.3,  // MessageMatches
    4.6,  // PatchLikeTest
    4.3,  // MessageLikeFailure
    -0.3, // Size
    -3.0, // ChangesNoCode
    -3.0, // ChangesOtherCode
    -1.5, // ClaimsNoChange
    4.5,  // TouchesTest
    3.0,  // WroteFailingLine
};

/// The share of belief that ignores the clues.
constexpr double doubt = 0.02;
/// Where the odds of a whole range add up to less, the rest is the chance that nobody did it.
constexpr double oddsOfATie = 8;

} // namespace

CommitSummary summarise(const GitCommit &commit) {
  return {commit.id, commit.subject, commit.author, pullRequestOf(commit.subject)};
}

std::vector<Suspect> weighSuspects(const std::vector<CommitClues> &clues,
                                   const CommitRange &range) {
  std::vector<Suspect> suspects;
  double total = 0;
  for (const CommitClues &commit : clues) {
    const double odds =
        std::exp(std::inner_product(weights.begin(), weights.end(), commit.values.begin(), 0.0));
    total += odds;
    suspects.push_back(
        {summarise(range[suspects.size() + 1]), odds,
         commit.reasons.empty() ? "little ties it to this failure" : join(commit.reasons, "; ")});
  }
  // A lone commit gets no share of the doubt, and weak clues count only against other commits.
  const bool alone = suspects.size() == 1;
  if (alone && clues[0].reasons.empty())
    total = suspects[0].probability = std::min(total, 1.0);
  for (Suspect &suspect : suspects)
    suspect.probability = (1 - doubt) * suspect.probability / std::max(total, oddsOfATie) +
                          (alone ? 0 : doubt / static_cast<double>(suspects.size()));
  return suspects;
}

} // namespace culprit
