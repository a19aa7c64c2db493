#include "cli/Verdicts.h"

#include "culprit/support/Error.h"
#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {

SearchOptions searchOptionsFor(const Context &context, const Check &check) {
  return {.confidence = context.options.confidence, .deterministic = !check.runsTest()};
}

std::vector<Candidate> rankedCandidates(const CommitRange &range,
                                        const std::vector<Suspect> &suspects) {
  std::vector<Candidate> candidates(range.size() + 1, {1 / static_cast<double>(range.size())});
  for (const Suspect &suspect : suspects)
    if (const auto position = range.positionOf(suspect.commit.id))
      candidates[*position].suspicion = suspect.probability;
  return candidates;
}

Verdict verdictOf(const SearchResult &result, const CommitRange &range) {
  Verdict verdict = {.status = result.status,
                     .proof = result.proof,
                     .confidence = result.confidence,
                     .failureRate = result.failureRate};
  for (const size_t position : result.positions)
    verdict.commits.push_back(summarise(range[position]));
  if (result.superseded != 0)
    verdict.notes.push_back(fmt::format(
        "{} failed in the same way earlier in the range, and that was reverted or fixed.",
        shortId(range[result.superseded].id)));
  return verdict;
}

void placeInRange(Verdict &verdict, const CommitRange &range) {
  const auto place = [&](const std::string &commit, std::vector<size_t> &positions) {
    if (const auto position = range.positionOf(commit))
      positions.push_back(*position);
  };
  verdict.rangeSize = range.size();
  for (const CommitSummary &commit : verdict.commits)
    place(commit.id, verdict.positions);
  for (ProbeRecord &probe : verdict.probes)
    for (const std::string &id : probe.reverted.empty() ? Strings{probe.commit} : probe.reverted)
      place(id, probe.positions);
}

Verdict Stopper::attempt(const Finding &finding, const CommitRange &range,
                         const std::function<Verdict()> &bisect) {
  try {
    if (stopped.empty()) {
      announce(fmt::format("bisecting {} over {}", finding.failure.title(),
                           countOf(range.size(), "commit")));
      return bisect();
    }
  } catch (const Interrupted &interruption) {
    stopped = interruption.what();
  } catch (const MachineTrouble &trouble) {
    stopped = trouble.what();
    announce("culprit: error: " + stopped);
  }
  return {.notes = {fmt::format("Stopped: {}.", stopped)}};
}

} // namespace culprit
