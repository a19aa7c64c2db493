#pragma once

#include "culprit/model/Failure.h"
#include "culprit/model/Verdict.h"
#include "locate/Tree.h"

namespace culprit {

/// What a probe does to a source state to judge it.
struct Check {
  enum class Kind : std::uint8_t { LitTest, UnitTest, Build, Configure };

  Kind kind = Kind::LitTest;
  /// A lit test's path, or the folder of a unit test's sources.
  std::string path;
  /// A unit test's program, or the build output. Empty for "whatever builds by default".
  std::string target;
  /// The Google Test cases to run.
  std::string filter;

  bool runsTest() const { return kind == Kind::LitTest || kind == Kind::UnitTest; }
  Strings identity() const {
    return {std::to_string(static_cast<int>(kind)), path, target, filter};
  }
};

/// How to look for `failure` in `tree`, which may be null. Empty for a failure that names nothing
/// to run.
std::optional<Check> checkFor(const Failure &failure, const Tree *tree, const Rules &rules);

/// One run, before it is compared with the failure being looked for.
struct RunResult {
  enum class Kind : std::uint8_t { Passed, Failed, Absent, Untestable };

  Kind kind = Kind::Untestable;
  std::vector<Failure> failures;
  /// Why it is untestable.
  std::string reason;
  double buildSeconds = 0;
  double testSeconds = 0;

  /// The failure that is compatible with `reference`, or null. Renames change a test's name, so
  /// that part is not compared.
  const Failure *find(const Signature &reference) const;
  Outcome outcomeFor(const Signature &reference) const;
  /// A line for the user on why the outcome is Untestable.
  std::string whyUntestable() const;
};

/// The result at a commit that lacks the test. Only a test that the good end lacks too is new; any
/// other gap hides what happened in it.
RunResult missingTest(bool inGoodEnd);

/// Counts one more run of a state.
void addRun(ProbeRecord &record, const RunResult &result, Outcome outcome);

} // namespace culprit
