#pragma once

#include "model/SweptBuild.h"
#include "sys/Files.h"

#include <SQLiteCpp/Database.h>

namespace culprit {

/// A row's number. Builds are numbered in the order in which they were recorded.
using Id = std::int64_t;

struct StoredBuild {
  Id id = 0;
  BuildSummary summary;
  BuildReach reach;
};

struct StoredProblem {
  Failure failure;
  /// As the last sweep left it. It has no bots before any has.
  Problem standing;
  std::optional<Verdict> verdict;
  /// The last build that was known when the verdict was reached.
  Id judgedThrough = 0;
  /// What an owner has said of it, and the last build that was known then.
  Mark mark;
  Id markedThrough = 0;
};

struct StoredComment {
  std::string digest;
  std::string url;
};

/// What earlier sweeps saw and proved. Each change is one transaction, so a kill loses none.
/// Every function throws an Error that names the file where SQLite fails.
class History {
public:
  explicit History(const fs::path &file);

  std::map<Id, SweptBuilder> builders();
  /// Adds or updates it.
  Id save(const SweptBuilder &builder);

  /// Does nothing for a build that is recorded already, unless it is to be read again.
  void record(Id builder, const SweptBuild &build);
  /// The keys of the builder's last builds.
  std::set<std::string> keysOf(Id builder, int most);
  std::vector<RecordedFile> filesOf(Id builder);
  WatchedTests watchedBy(Id builder);
  void moveFile(Id builder, const std::string &key, const RecordedFile &file);
  /// The builder's last builds, oldest first.
  std::vector<StoredBuild> buildsOf(Id builder, int most);
  /// How many builds reach back to the last in which the builder showed each open problem.
  int buildsSinceOpenProblems(Id builder);

  /// The last build that a finished run has reported on.
  Id reportedThrough();
  void markReported();

  /// Those that were open at the last report, or have been seen since.
  std::vector<Id> liveProblems();
  StoredProblem problem(Id id);
  /// The problem whose cause a failure shares, or 0.
  Id problemOf(const Signature &signature);
  /// The problems of tests whose file name is that of `name`, newest first, each with the test's
  /// full name.
  std::vector<std::pair<Id, std::string>> problemsOfTests(std::string_view name);
  /// By builder, the builds that showed the problem.
  std::map<Id, std::set<Id>> sightingsOf(Id problem);
  /// Whether one of the problem's tests failed in the build, in whichever way.
  bool sameTestFails(Id problem, Id builder, Id build);
  /// The tests that showed the problem in a build.
  Strings testsIn(Id problem, Id builder, Id build);
  TestResults resultsOf(Id build);
  void listTests(Problem &problem, int most);
  /// The tests that have shown the problem from build `since` on, each with the first such build.
  std::map<std::string, Id> testsSince(Id problem, Id since);
  /// Makes a problem of its own out of one test of a problem, and returns it.
  Id splitOff(Id problem, const Failure &failure);
  void saveStandings(const std::vector<Problem> &problems);
  void saveVerdict(Id problem, std::optional<Verdict> verdict);
  void saveMark(Id problem, const Mark &mark);

  StoredComment comment(const std::string &repository, int pullRequest);
  void saveComment(const std::string &repository, int pullRequest, const StoredComment &comment);

  /// `rules` is a digest. Once it changes, sweeps read the builds of open problems again.
  void useRules(const std::string &rules);
  /// Removes those whose builds had other failures when they were read again, and those that only
  /// the removed log of a pull request had.
  void dropReplacedProblems();
  /// Removes the builds that are older than so many days, but for those that an open problem needs.
  void prune(std::int64_t now, int days);
  /// The time before which builds have been removed, or 0.
  std::int64_t prunedBefore();

private:
  std::string setting(const char *name);
  void removeUnseenProblems();
  void setExample(Id problem, const Failure &failure, std::int64_t startedAt);
  Id problemFor(const Failure &failure, Id build, std::int64_t startedAt);
  /// Runs a statement to its end, and returns its rows. `sql` must be a literal: every value is
  /// bound, so that no text of a log becomes SQL.
  template <typename... Columns>
  std::vector<std::tuple<Columns...>> query(const char *sql, const auto &...values);
  /// The one number that a statement gives, or 0.
  Id queryNumber(const char *sql, const auto &...values);

  SQLite::Database database;
  /// Preparing a statement takes longer than running it.
  std::map<const char *, SQLite::Statement> statements;
};

} // namespace culprit
