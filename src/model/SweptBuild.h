#pragma once

#include "culprit/model/Failure.h"
#include "culprit/model/Origin.h"
#include "culprit/model/Problem.h"
#include "model/TestResults.h"
#include "text/Text.h"

namespace culprit {

/// How far a build got, and so which failures its log would have shown.
struct BuildReach {
  std::string failedStep;
  Strings passedSteps;
  /// The failed step, or else the green build, ran its tests to the end.
  bool testsRan = false;
  TestCounts counts;

  /// `step` is where another build had the failure. Another failure of the same test may hide it.
  bool wouldShow(const std::string &step, bool sameTestFails) const {
    return isIn(step, passedSteps) || (testsRan && step == failedStep && !sameTestFails);
  }
};

struct SweptBuilder {
  /// The master's URL, or the folder of logs.
  std::string source;
  std::string name;
  Strings tags;
  bool premerge = false;
  /// Its master or folder no longer has it.
  bool retired = false;
  BotConfiguration configuration;
  /// When its configuration was last looked for, or 0.
  std::int64_t configuredAt = 0;
};

/// A finished build, reduced to what the history keeps.
struct SweptBuild {
  /// The same whenever this build is met, and for no other of its builder's.
  std::string key;
  BuildSummary summary;
  /// These two put a builder's builds in order. For a file they mean nothing else.
  std::int64_t startedAt = 0;
  int number = 0;
  BuildReach reach;
  std::vector<Failure> failures;
  /// Of the tests that have failed on its builder lately.
  TestResults results;
  /// A digest of its file.
  std::string content;
};

/// The tests of a builder's open problems, and the steps in which they failed.
struct WatchedTests {
  Strings tests;
  Strings steps;
};

/// A build that was read from a file.
struct RecordedFile {
  std::string key;
  /// "" if history 1 recorded it, and no sweep has met it since.
  std::string path;
  std::string revision;
  /// The rules have changed, so it is to be read again.
  bool stale = false;
  /// A digest, by which a copy with a new time is known.
  std::string content;
  std::int64_t startedAt = 0;
};

} // namespace culprit
