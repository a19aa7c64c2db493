#include "cli/RangeOracle.h"

#include "cli/Verdicts.h"
#include "log/Paths.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/core.h>

#include <cmath>

namespace culprit {
namespace {

/// A revert proves nothing about a commit that is older than the lines that fail: they may never
/// have passed with it. Returns the position from which on that cannot be so.
size_t oldestForReverts(const Inquiry &inquiry) {
  const CommitRange &range = inquiry.range;
  for (size_t position = range.size(); position > 0; --position) {
    if (!inquiry.changesTest(position))
      continue;
    // An edit that only adds or changes comments elsewhere in the test is common, and harmless.
    const std::string &name = inquiry.testAt(position);
    if (inquiry.check.kind != Check::Kind::LitTest || inquiry.testAt(position - 1).empty() ||
        std::ranges::any_of(range.changes(position), [&](const FileChange &change) {
          return inquiry.isTestInput(change.path) && change.path != name &&
                 change.path != inquiry.testAt(position - 1);
        }))
      return position + 1;
    static const Regex meaningful(
        R"((?m)^[+-](?:[ \t]*[^\s;/#!]|.*\b[A-Z][A-Z0-9_-]*:|.*expected-))");
    const Repository &repository = inquiry.prober.repository();
    if (meaningful.matches(unifiedDiff(
            repository.read(range[position - 1].id, inquiry.testAt(position - 1)).value_or(""),
            repository.read(range[position].id, name).value_or(""), 0)))
      return position + 1;
  }
  return 1;
}

} // namespace

const std::optional<Trial> &RangeOracle::trialOf(const SourceState &state) {
  if (!trials.contains(state))
    trials[state] = inquiry.trialOf(state);
  return trials[state];
}

Observation RangeOracle::run(const SourceState &state) {
  const auto &trial = trialOf(state);
  return trial ? inquiry.observe(*trial) : Observation();
}

double RangeOracle::cost(const SourceState &state) {
  constexpr double nearlyFree = 0.05;
  if (state.reverted.empty() && inquiry.check.kind == Check::Kind::LitTest &&
      inquiry.testAt(state.position).empty())
    return nearlyFree;
  // Only what this run has been through counts as known, so that a resumed run takes the same path.
  if (!visited.contains(state) && inquiry.shared.contains(state))
    return nearlyFree;
  return costs ? costs->cost(state) : 1;
}

std::vector<size_t> RangeOracle::rewritersOf(size_t position) {
  return inquiry.range.rewritersOf(position, [&](const std::string &path) {
    return inquiry.isTestInput(path) || !(isDocumentation(path) || isPlainTest(path));
  });
}

bool RangeOracle::failsJustAsBadEnd(size_t position) {
  const Failure *shown = inquiry.failureIn(inquiry.trialAt(position));
  return shown == nullptr || stableText(shown->message + shown->actual) ==
                                 stableText(inquiry.failure.message + inquiry.failure.actual);
}

void RangeOracle::probed(const SourceState &state, size_t candidatesLeft) {
  const auto &trial = trialOf(state);
  const ProbeRecord *record = trial ? inquiry.recordOf(*trial) : nullptr;
  if (!trial || record == nullptr)
    return;
  if (costs && record->outcome != Outcome::Absent)
    costs->markBuilt(state);
  if (!visited.empty())
    secondsSpent += record->buildSeconds + record->testSeconds;
  visited.insert(state);

  std::string line =
      fmt::format("[{}] {}: {}", visited.size(), trial->label(), nameOf(record->outcome));
  if (record->outcome == Outcome::Untestable)
    line += ", " + record->reason;
  line += record->remembered
              ? " (remembered)"
              : fmt::format(" (build {}, {} in {})", formatDuration(record->buildSeconds),
                            countOf(record->runs, "run"), formatDuration(record->testSeconds));
  line += fmt::format(", {} left", countOf(candidatesLeft, "commit"));
  if (candidatesLeft > 1 && visited.size() > 1)
    line += ", about " + formatDuration(std::log2(candidatesLeft) * secondsSpent /
                                        static_cast<double>(visited.size() - 1));
  announce(line);

  // While this state is built, the other failures' tests cost next to nothing.
  constexpr size_t sharedRuns = 3;
  for (Inquiry *companion :
       record->outcome == Outcome::Untestable ? std::vector<Inquiry *>() : companions) {
    const auto other = companion->trialOf(state);
    if (!other || inquiry.prober.stateKey(*other) != inquiry.prober.stateKey(*trial))
      continue;
    for (size_t run = 0; run < sharedRuns; ++run)
      inquiry.prober.run(*other, run);
    if (other->check.kind == Check::Kind::LitTest &&
        companion->failure.kind != FailureKind::Timeout)
      inquiry.prober.capture(*other);
    companion->shared.insert(state);
  }
}

std::vector<Candidate> candidatesOf(const Inquiry &inquiry, const RangeCosts &costs,
                                    const std::vector<Suspect> &suspects, bool allowReverts) {
  const CommitRange &range = inquiry.range;

  const double even = 1 / static_cast<double>(range.size());
  const size_t oldest = allowReverts ? oldestForReverts(inquiry) : range.size() + 1;
  std::vector<Candidate> candidates = rankedCandidates(range, suspects);
  for (size_t position = 1; position <= range.size(); ++position) {
    Candidate &candidate = candidates[position];

    // Nothing says which files --setup reads, so with it no commit is excluded; only put last.
    candidate.unlikely = costs.isInert(position);
    candidate.inert = candidate.unlikely && inquiry.prober.recipe().options.setup.empty();
    candidate.revertedAt = candidate.inert ? 0 : range.revertedAt(position);
    // Trying a revert in memory takes milliseconds, which add up over a long range.
    candidate.revertible = position >= oldest && !candidate.unlikely && candidate.revertedAt == 0 &&
                           !inquiry.changesTest(position) &&
                           (range.size() <= 200 || candidate.suspicion > even) &&
                           inquiry.trialOf({range.size(), {position}});
  }
  return candidates;
}

} // namespace culprit
