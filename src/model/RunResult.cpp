#include "model/RunResult.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

const Failure *RunResult::find(const Signature &reference) const {
  const Signature wanted = reference.without("test");
  for (const Failure &failure : failures)
    if (failure.signature.compatibleWith(wanted))
      return &failure;
  return nullptr;
}

Outcome RunResult::outcomeFor(const Signature &reference) const {
  if (kind == Kind::Passed)
    return Outcome::Good;
  if (kind == Kind::Absent)
    return Outcome::Absent;
  if (expected) {
    // An XFAIL mark hides a failure but does not mend it. It is the good side only where the
    // complaint is an unexpected pass.
    const auto wantedKind = reference.parts().find("kind");
    if (wantedKind == reference.parts().end())
      return Outcome::Untestable;
    if (wantedKind->second.contains(std::string(nameOf(FailureKind::XPass))))
      return Outcome::Good;
  }
  return kind == Kind::Failed && find(reference) != nullptr ? Outcome::Bad : Outcome::Untestable;
}

std::optional<double> RunResult::number(const std::string &measure,
                                        const std::string &function) const {
  const auto found = numbers.find(measure);
  return found != numbers.end() && found->second.contains(function)
             ? std::optional(found->second.at(function))
             : std::nullopt;
}

std::string RunResult::whyUntestable() const {
  if (expected)
    return "the test is marked XFAIL, and fails as expected";
  if (kind == Kind::Passed && !numbers.empty())
    return "its output lacks the function that is measured";
  if (kind != Kind::Failed || failures.empty())
    return reason;
  const Failure &other = failures.front();
  return shorten(fmt::format("it fails in another way ({}: {})", nameOf(other.kind),
                             other.expected.empty() ? other.message : other.expected),
                 200);
}

void addRun(ProbeRecord &record, const RunResult &result, Outcome outcome) {
  ++record.runs;
  record.failures += outcome == Outcome::Bad ? 1 : 0;
  record.buildSeconds += result.buildSeconds;
  record.testSeconds += result.testSeconds;
  record.round = std::max(record.round, result.round);
  record.log = result.log.empty() ? record.log : result.log;
  if (record.failures > 0)
    record.outcome = Outcome::Bad;
  else if (outcome != Outcome::Untestable)
    record.outcome = outcome;
  record.reason = record.outcome == Outcome::Untestable ? result.whyUntestable() : "";
}

} // namespace culprit
