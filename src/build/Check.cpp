#include "build/Check.h"

#include "log/Paths.h"
#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::optional<Check> unitTestCheck(const Failure &failure, const Rules &rules) {
  static const Regex name(R"(^(.*) :: (?:(.*)/)?\./([^/]+?)(?:\.exe)?(?:/(.*))?$)");
  static const Regex shard(R"(^\d+/\d+$)");
  const std::string litName =
      contains(failure.test, " :: ") ? failure.test : testNameFromJUnit(failure.test);
  const Match match = name.search(litName);
  if (!match)
    return std::nullopt;
  std::string filter = failure.unitTest;
  if (filter.empty() && !shard.matches(match[4]))
    filter = match[4];
  // lit writes '/' for the dot between a suite and its case; Google Test's '?' matches both.
  filter = contains(filter, ".") ? filter : replaceAll(filter, "/", "?");
  const Suite *suite = rules.suiteNamed(match[1]);
  return Check{Check::Kind::UnitTest, joinPath(suite != nullptr ? suite->directory : "", match[2]),
               match.str(3), filter.empty() ? "*" : filter};
}

/// This host's name for an output that a Windows or macOS bot built.
std::string localTarget(std::string_view target) {
  if (consumeSuffix(target, ".obj"))
    return std::string(target) + ".o";
  consumeSuffix(target, ".exe");
  // A log is other people's text, and this becomes an argument of Ninja's.
  return target.starts_with('-') ? "" : std::string(target);
}

} // namespace

std::optional<Check> checkFor(const Failure &failure, const Tree *tree, const Rules &rules) {
  if (failure.kind == FailureKind::Infra)
    return std::nullopt;
  if (failure.kind == FailureKind::Configure)
    return Check{Check::Kind::Configure};
  if (failure.isBuildFailure())
    return Check{Check::Kind::Build, failure.file, localTarget(failure.target)};
  if (failure.test.empty())
    return std::nullopt;
  std::string path = tree != nullptr ? findTest(*tree, rules, failure.test) : "";
  if (auto unit = path.empty() ? unitTestCheck(failure, rules) : std::nullopt)
    return unit;
  if (path.empty())
    path = contains(failure.test, " :: ") ? usualPathOf(failure.test, rules)
                                          : normalPath(failure.test);
  if (path.empty() || path.starts_with("..") || path.starts_with('/'))
    return std::nullopt;
  return Check{Check::Kind::LitTest, path};
}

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
  return kind == Kind::Failed && find(reference) != nullptr ? Outcome::Bad : Outcome::Untestable;
}

RunResult missingTest(bool inGoodEnd) {
  if (inGoodEnd)
    return {RunResult::Kind::Untestable, {}, "the test is missing at this commit"};
  return {RunResult::Kind::Absent};
}

void addRun(ProbeRecord &record, const RunResult &result, Outcome outcome) {
  ++record.runs;
  record.failures += outcome == Outcome::Bad ? 1 : 0;
  record.buildSeconds += result.buildSeconds;
  record.testSeconds += result.testSeconds;
  if (record.failures > 0)
    record.outcome = Outcome::Bad;
  else if (outcome != Outcome::Untestable)
    record.outcome = outcome;
  record.reason = record.outcome == Outcome::Untestable ? result.whyUntestable() : "";
}

std::string RunResult::whyUntestable() const {
  if (kind != Kind::Failed || failures.empty())
    return reason;
  const Failure &other = failures.front();
  return shorten(fmt::format("it fails in another way ({}: {})", nameOf(other.kind),
                             other.expected.empty() ? other.message : other.expected),
                 200);
}

} // namespace culprit
