#include "locate/Suspects.h"

#include <cmath>
#include <numeric>

namespace culprit {
namespace {

/// Log-odds for each clue. docs/performance.md says how they were fitted.
constexpr std::array<double, ClueCount> weights = {
    /*TouchesImplementation=*/4.0, /*TouchesBestFile=*/0.5,
    /*SharesNames=*/4.0,
    /*MessageMatches=*/3.0,        /*Size=*/1.0,
    /*ChangesNoCode=*/-4.0,
    /*ChangesOtherCode=*/-3.0,     /*ClaimsNoChange=*/-1.0,
    /*TouchesTest=*/4.0,
    /*WroteFailingLine=*/3.0};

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
         commit.reasons.empty() ? "nothing ties it to this failure" : join(commit.reasons, "; ")});
  }
  for (Suspect &suspect : suspects)
    suspect.probability =
        (1 - doubt) * suspect.probability / total + doubt / static_cast<double>(suspects.size());
  return suspects;
}

} // namespace culprit
