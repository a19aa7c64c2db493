#pragma once

#include "build/Recipe.h"
#include "run/Check.h"
#include "triage/Intake.h"

namespace culprit {

// `culprit bisect --help` says what each of these means.

/// How to search, for `bisect` and `nightly` alike.
struct SearchFlags {
  std::string proof = "any";
  double confidence = 0.99;
  std::string remote;
  bool explain = false;
  std::string narrow = "auto";
  bool reduce = false;
};

struct BisectOptions {
  InputOptions input;
  Ends ends;
  Strings tests;
  SearchFlags search;
  BuildOptions build;
  std::string buildDirectory;
  bool noBuildDirectory = false;
  /// The user did not name it, so it may lack what the test needs.
  bool foundBuildDirectory = false;
  std::string pinTest;
  int mostProblems = 5;
  Strings toolchains;
  std::string command;
  /// What `command`, or the crash reproducer that is the input, runs.
  std::optional<Check> commandCheck;
  std::string measure;
  std::string threshold;
  bool isolate = false;
  bool uncommitted = false;
  bool findFix = false;
  bool extend = false;
  bool trustPullRequest = false;
  bool fresh = false;
  bool dryRun = false;
  /// Nobody is there to act on a suggestion.
  bool unattended = false;
  /// Whether a culprit before the range, or its revert, is of any interest.
  bool looksOutsideRange = true;
  /// The good end is a revision at which the bot has passed.
  bool botPassedGoodEnd = false;
  /// The options that say how to search and build, as the user gave them.
  Strings repeated;
};

} // namespace culprit
