#pragma once

#include "build/Recipe.h"
#include "ci/SweepOptions.h"
#include "culprit/report/Render.h"

namespace culprit {

struct NightlyOptions {
  std::string master;
  SweepOptions sweep;
  Strings logs;
  std::string out;
  /// In minutes.
  double bisectBudget = 120;
  std::string failOn = "never";
  bool post = false;
  std::string githubRepository = "llvm/llvm-project";
  int mostComments = 5;
};

/// Every command's options. `culprit COMMAND --help` says what each means.
struct Options {
  std::string input;
  Strings tests;
  std::string repository;
  std::string revision;
  std::string good;
  std::string bad;
  std::string format = "text";
  Strings rules;
  std::string workDirectory;
  bool follow = false;
  std::string githubApi;

  BuildOptions build;
  std::string buildDirectory;
  std::string pinTest;
  std::string proof = "any";
  double confidence = 0.99;
  Strings toolchains;
  int mostProblems = 5;
  std::string remote;
  int runs = 0;
  bool trustPullRequest = false;
  bool extend = false;
  bool explain = false;
  bool dryRun = false;
  bool fresh = false;

  std::string database;
  std::string configFile;
  NightlyOptions nightly;

  bool cleanAll = false;
  bool cleanBuilds = false;
  bool cleanCaches = false;
};

/// What every command starts from.
struct Context {
  explicit Context(Options given);

  /// Throws Error where there is none.
  const Repository &requireRepository() const;
  fs::path indexCache() const { return workDirectory / "index-v1"; }
  fs::path historyFile() const {
    return options.database.empty() ? workDirectory / "history.db" : fs::absolute(options.database);
  }
  ReportFormat format() const;

  Options options;
  Rules rules;
  std::optional<Repository> repository;
  fs::path workDirectory;
};

namespace exitStatus {
constexpr int answered = 0;
constexpr int undecided = 1;
constexpr int badInput = 2;
// What `git bisect run` understands.
constexpr int good = 0;
constexpr int bad = 1;
constexpr int skip = 125;
constexpr int abortBisection = 128;
} // namespace exitStatus

int runTriage(const Context &context);
int runMap(const Context &context);
int runBisect(const Context &context);
int runProbe(const Context &context);
int runNightly(const Context &context);
int runHistory(const Context &context);
int runDoctor(const Context &context);
int runClean(const Context &context);

/// Writes a report to standard output. Throws Error where that fails.
void print(std::string_view text);

} // namespace culprit
