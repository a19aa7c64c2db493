#include "locate/Suspects.h"

#include <cmath>
#include <numeric>

namespace culprit {
namespace {

/// Log-odds for each clue. docs/performance.md says which were fitted, and how.
constexpr std::array<double, ClueCount> weights = {
    5.0,  // TouchesImplementation
    3.2,  // SharesNames
    6.4,  // SharesWords
    3.7,  // MessageMatches
    -1.1, // Size
    -3.0, // ChangesNoCode
    -3.0, // ChangesOtherCode
    -1.5, // ClaimsNoChange
    4.5,  // TouchesTest
    3.0,  // WroteFailingLine
};

/// The share of belief that ignores the clues.
constexpr double doubt = 0.02;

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
  for (Suspect &suspect : suspects)
    suspect.probability =
        (1 - doubt) * suspect.probability / total + doubt / static_cast<double>(suspects.size());
  return suspects;
}

} // namespace culprit
