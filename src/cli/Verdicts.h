#pragma once

#include "build/Check.h"
#include "cli/Options.h"
#include "git/CommitRange.h"
#include "search/Search.h"

namespace culprit {

// What the local and the remote bisection share.

SearchOptions searchOptionsFor(const Context &context, const Check &check);

/// One for each position, with nothing but its suspicion.
std::vector<Candidate> rankedCandidates(const CommitRange &range,
                                        const std::vector<Suspect> &suspects);

Verdict verdictOf(const SearchResult &result, const CommitRange &range);

/// Notes where the verdict's commits and probes stand in the range that was searched.
void placeInRange(Verdict &verdict, const CommitRange &range);

/// Turns an interruption, or trouble of the machine's, into the verdict of that bisection and of
/// all later ones.
class Stopper {
public:
  Verdict attempt(const Finding &finding, const CommitRange &range,
                  const std::function<Verdict()> &bisect);

private:
  std::string stopped;
};

} // namespace culprit
