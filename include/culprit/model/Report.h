#pragma once

#include "culprit/model/Failure.h"
#include "culprit/model/Origin.h"
#include "culprit/model/Problem.h"
#include "culprit/model/Verdict.h"

namespace culprit {

struct ImplementationFile {
  std::string path;
  std::string why;
  /// Comparable only within one list.
  double score = 0;
  /// Those of the file that the test ran, where it was traced.
  std::vector<std::string> functions;
};

/// How many of them a report for people lists.
constexpr size_t implementationFilesShown = 5;

struct Suspect {
  CommitSummary commit;
  double probability = 0;
  std::string why;
};

/// A cause that reading suggests, and that nothing has verified.
struct Hint {
  Cause cause = Cause::Regression;
  std::string why;
  std::string confirm;
};

/// Everything known about one failure. Lists are best first.
struct Finding {
  Failure failure;
  std::vector<ImplementationFile> implementation;
  std::vector<Suspect> suspects;
  std::vector<Hint> hints;
  std::vector<std::string> maintainers;
  /// The update script that wrote the test's CHECK lines.
  std::string generatedBy;
  /// A shell command that reproduces the failure in a checkout.
  std::string reproduce;
  /// What a bisection would do, for a dry run.
  std::vector<std::string> plan;
  std::optional<Verdict> verdict;
  /// What the history knows of it.
  std::optional<Problem> problem;
};

/// What only a nightly run has to report.
struct Sweep {
  /// In seconds since 1970.
  std::int64_t time = 0;
  int buildsRead = 0;
  std::vector<BuilderRow> builders;
  /// The problems that have gone since the last run.
  std::vector<Finding> fixed;
  /// The builders, logs and bisections that could not be finished, each with the reason.
  std::vector<std::string> leftOut;
};

struct Report {
  Origin origin;
  std::vector<Finding> findings;
  /// What was cut, left out or assumed.
  std::vector<std::string> notices;
  std::optional<Sweep> sweep;
  /// The findings come from the history, so each is a problem of its own.
  bool ofProblems = false;
  /// Text has no folds, so it leaves the details out unless this is set.
  bool detailed = false;
  /// The repository's page on GitHub, to which commits and tests are then linked.
  std::string repositoryUrl;

  /// Indices of `findings`, grouped by shared cause.
  std::vector<std::vector<size_t>> groups() const;
};

struct CoveringTest {
  std::string path;
  std::string why;
  /// Comparable only within one list.
  double score = 0;
};

/// A test with the files that implement it, or else a `source` with the tests that cover it.
struct TestMapping {
  std::string test;
  std::vector<ImplementationFile> implementation;
  std::vector<std::string> maintainers;
  /// A source file, or a folder of them. `test` and `implementation` are then empty.
  std::string source;
  std::vector<CoveringTest> coveredBy;
};

} // namespace culprit
