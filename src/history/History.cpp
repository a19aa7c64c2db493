#include "history/History.h"

#include "history/Queries.h"
#include "model/ModelJson.h"
#include "model/Names.h"

namespace culprit {
namespace {

constexpr int lockWaitMilliseconds = 30'000;

Json objectIn(const std::string &column) {
  const Json json = Json::parse(column, nullptr, /*allow_exceptions=*/false);
  return json.is_object() ? json : Json::object();
}

/// The same for every spelling of a test.
std::string lastWordOf(std::string_view name) {
  return std::string(name.substr(name.find_last_of(" /\\") + 1));
}

/// The least of these stands for a problem: the fullest failure, of the earliest build. The text
/// settles a tie, because builders are read in parallel and arrive in any order.
auto rankAsExample(const Signature &signature, std::int64_t startedAt, std::string json) {
  return std::tuple(-std::ssize(signature.parts()), startedAt, std::move(json));
}

} // namespace

// The path is absolute because SQLite gives names such as ":memory:" a meaning of its own.
History::History(const fs::path &file) try
    : database(fs::absolute(file), SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE,
               lockWaitMilliseconds) {
  migrate(database);
  // A power cut may then lose the last builds, which the next sweep reads again.
  database.exec("PRAGMA synchronous = NORMAL");
} catch (const SQLite::Exception &error) {
  failToUse(file, error);
}

std::map<Id, SweptBuilder> History::builders() {
  std::map<Id, SweptBuilder> all;
  for (const auto &[id, source, name, tags, premerge, retired, configuration, configuredAt] :
       query<Id, Text, Text, Text, int, int, Text, std::int64_t>(
           "SELECT id, source, name, tags, premerge, retired, configuration, configured_at "
           "FROM builders"))
    all[id] = {source,        name,         split(tags, "\n"),
               premerge != 0, retired != 0, configurationFromJson(objectIn(configuration)),
               configuredAt};
  return all;
}

Id History::save(const SweptBuilder &builder) {
  return queryNumber(
      "INSERT INTO builders (source, name, tags, premerge, retired, configuration, configured_at) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET tags = ?3, premerge = ?4, "
      "retired = ?5, configuration = ?6, configured_at = ?7 RETURNING id",
      builder.source, builder.name, join(builder.tags, "\n"), builder.premerge, builder.retired,
      dumpJson(toJson(builder.configuration)), builder.configuredAt);
}

Id History::problemOf(const Signature &signature) {
  // A test that was split off a problem stays with its own; any other goes to the oldest.
  std::set<std::pair<bool, Id>> found;
  for (const std::string &key : signature.lookupKeys())
    for (const auto &[id, stored] : query<Id, Text>(
             "SELECT id, signature FROM problem_keys JOIN problems ON id = problem WHERE key = ?",
             digest({key})))
      if (const Signature known = Signature::parse(stored); known.sharesCauseWith(signature))
        found.emplace(!known.compatibleWith(signature), id);
  return found.empty() ? 0 : found.begin()->second;
}

Id History::problemFor(const Failure &failure, Id build, std::int64_t startedAt) {
  Id id = problemOf(failure.signature);
  bool standsForIt = id == 0;
  if (id == 0)
    id = queryNumber(
        "INSERT INTO problems (signature, failure, last_build) VALUES ('', '', 0) RETURNING id");
  for (const auto &[signature, failureAt, json] : query<Text, std::int64_t, Text>(
           "UPDATE problems SET last_build = ?1 WHERE id = ?2 AND last_build < ?1 "
           "RETURNING signature, failure_at, failure",
           build, id))
    standsForIt |= rankAsExample(failure.signature, startedAt, dumpJson(toJson(failure))) <
                   rankAsExample(Signature::parse(signature), failureAt, json);
  if (standsForIt)
    setExample(id, failure, startedAt);
  return id;
}

void History::setExample(Id problem, const Failure &failure, std::int64_t startedAt) {
  query("UPDATE problems SET signature = ?, failure = ?, failure_at = ? WHERE id = ?",
        failure.signature.str(), dumpJson(toJson(failure)), startedAt, problem);
  for (const std::string &key : failure.signature.lookupKeys())
    query("INSERT OR IGNORE INTO problem_keys VALUES (?, ?)", digest({key}), problem);
}

std::map<std::string, Id> History::testsSince(Id problem, Id since) {
  std::map<std::string, Id> tests;
  for (const auto &[name, build] :
       query<Text, Id>("SELECT name, min(build) FROM failures JOIN tests ON id = test "
                       "WHERE problem = ? AND build >= ? GROUP BY name",
                       problem, since))
    tests[name] = build;
  return tests;
}

Id History::splitOff(Id problem, const Failure &failure) {
  Id own = 0;
  inTransaction(database, [&] {
    const Id test = queryNumber("SELECT id FROM tests WHERE name = ?", failure.title());
    own = queryNumber("INSERT INTO problems (signature, failure, last_build) SELECT '', '', "
                      "max(build) FROM failures WHERE problem = ? AND test = ? RETURNING id",
                      problem, test);
    setExample(own, failure, 0);
    query("UPDATE failures SET problem = ? WHERE problem = ? AND test = ?", own, problem, test);
    query("UPDATE problem_tests SET problem = ? WHERE problem = ? AND test = ?", own, problem,
          test);
  });
  return own;
}

void History::record(Id builder, const SweptBuild &build) {
  inTransaction(database, [&] {
    const auto &[colour, url, revision, finishedAt, log] = build.summary;
    // Its log could not be had a second time, so what was read of it before stays.
    if (colour != BuildColour::Green && build.failures.empty())
      query("UPDATE builds SET stale = 0 WHERE builder = ? AND key = ?", builder, build.key);
    // A build that is read again keeps its number, so that nothing in it is new.
    const Id id =
        queryNumber("INSERT INTO builds VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, "
                    "?11, ?12, 0, ?13, ?14, ?15, ?16) "
                    "ON CONFLICT DO UPDATE SET colour = ?6, failed_step = ?9, passed_steps = ?10, "
                    "tests_ran = ?11, lit_runs = ?14, tests_found = ?15, tests_disabled = ?16, "
                    "stale = 0 WHERE stale RETURNING id",
                    builder, build.key, build.number, build.startedAt, finishedAt,
                    Text(nameOf(colour)), revision, url, build.reach.failedStep,
                    join(build.reach.passedSteps, "\n"), build.reach.testsRan, log, build.content,
                    build.reach.counts.runs, build.reach.counts.found, build.reach.counts.disabled);
    if (id == 0)
      return;
    query("DELETE FROM failures WHERE build = ?", id);
    for (const auto &[test, result] : build.results)
      query("INSERT OR REPLACE INTO results SELECT ?, id, ? FROM tests WHERE name = ?", id,
            static_cast<int>(result), test);
    for (const Failure &failure : build.failures) {
      const Id problem = problemFor(failure, id, build.startedAt);
      const std::string name = failure.title();
      query("INSERT OR IGNORE INTO tests VALUES (NULL, ?, ?)", name, lastWordOf(name));
      const Id test = queryNumber("SELECT id FROM tests WHERE name = ?", name);
      query("INSERT OR IGNORE INTO problem_tests VALUES (?, ?)", problem, test);
      query("INSERT OR IGNORE INTO failures VALUES (?, ?, ?, ?)", problem, builder, id, test);
    }
  });
}

std::set<std::string> History::keysOf(Id builder, int most) {
  std::set<std::string> keys;
  for (const auto &[key] : query<Text>("SELECT key FROM builds WHERE builder = ? AND NOT stale "
                                       "ORDER BY started_at DESC, number DESC LIMIT ?",
                                       builder, most))
    keys.insert(key);
  return keys;
}

std::vector<RecordedFile> History::filesOf(Id builder) {
  std::vector<RecordedFile> files;
  for (const auto &[key, log, revision, stale, content, startedAt] :
       query<Text, Text, Text, int, Text, std::int64_t>(
           "SELECT key, log, revision, stale, content, started_at FROM builds WHERE builder = ?",
           builder))
    files.push_back({key, log, revision, stale != 0, content, startedAt});
  return files;
}

WatchedTests History::watchedBy(Id builder) {
  WatchedTests watched;
  std::set<std::string> tests;
  for (const auto &[test, step] :
       query<Text, Text>("SELECT DISTINCT name, failed_step FROM problems CROSS JOIN failures ON "
                         "problem = problems.id "
                         "AND failures.builder = ?1 JOIN tests ON tests.id = test JOIN builds ON "
                         "builds.id = build "
                         "WHERE (open OR last_build > ?2) AND name LIKE '% :: %'",
                         builder, reportedThrough())) {
    tests.insert(test);
    addOnce(watched.steps, step);
  }
  watched.tests.assign(tests.begin(), tests.end());
  return watched;
}

void History::moveFile(Id builder, const std::string &key, const RecordedFile &file) {
  query("UPDATE OR IGNORE builds SET key = ?, log = ?, revision = ?, content = ? WHERE builder = ? "
        "AND key = ?",
        file.key, file.path, file.revision, file.content, builder, key);
}

std::vector<StoredBuild> History::buildsOf(Id builder, int most) {
  std::vector<StoredBuild> builds;
  for (const auto &[id, colour, url, revision, finishedAt, failedStep, passedSteps, testsRan, log,
                    runs, found, disabled] :
       query<Id, Text, Text, Text, std::int64_t, Text, Text, int, Text, int, int, int>(
           "SELECT id, colour, url, revision, finished_at, failed_step, passed_steps, tests_ran, "
           "log, lit_runs, tests_found, tests_disabled "
           "FROM builds WHERE builder = ? ORDER BY started_at DESC, number DESC, id DESC LIMIT ?",
           builder, most))
    builds.push_back(
        {id,
         {Json(colour).get<BuildColour>(), url, revision, finishedAt, log},
         {failedStep, split(passedSteps, "\n"), testsRan != 0, {runs, found, disabled}}});
  std::ranges::reverse(builds);
  return builds;
}

int History::buildsSinceOpenProblems(Id builder) {
  return static_cast<int>(queryNumber(
      "SELECT count(*) FROM builds WHERE builder = ?1 AND id >= (SELECT min(seen) FROM (SELECT "
      "(SELECT max(build) FROM failures WHERE problem = problems.id AND builder = ?1) AS seen "
      "FROM problems WHERE open))",
      builder));
}

Id History::reportedThrough() { return queryNumber("SELECT max(last_build) FROM runs"); }

void History::markReported() {
  inTransaction(database, [&] {
    query("INSERT INTO runs SELECT NULL, unixepoch(), coalesce(max(id), 0) FROM builds");
    // Until then, a fetch or another log may still show that the test passes.
    constexpr int week = 7 * 86'400;
    query("UPDATE problems SET open = CASE standing ->> 'state' WHEN 'fixed' THEN 0 "
          "WHEN 'vanished' THEN coalesce(standing ->> 'last_seen', 0) + ? > "
          "(SELECT coalesce(max(finished_at), 0) FROM builds) ELSE 1 END "
          "WHERE open AND standing != ''",
          week);
  });
}

std::vector<Id> History::liveProblems() {
  std::vector<Id> ids;
  for (const auto &[id] :
       query<Id>("SELECT id FROM problems WHERE open OR last_build > ?", reportedThrough()))
    ids.push_back(id);
  return ids;
}

StoredProblem History::problem(Id id) {
  StoredProblem problem;
  for (const auto &[failure, standing, verdict, judgedThrough, mark, markedThrough] :
       query<Text, Text, Text, Id, Text, Id>(
           "SELECT failure, standing, verdict, judged_through, mark, marked_through "
           "FROM problems WHERE id = ?",
           id)) {
    problem = {failureFromJson(objectIn(failure)),
               problemFromJson(objectIn(standing)),
               std::nullopt,
               judgedThrough,
               markFromJson(objectIn(mark)),
               markedThrough};
    if (const Json json = objectIn(verdict); !json.empty())
      problem.verdict = verdictFromJson(json);
  }
  problem.standing.id = id;
  return problem;
}

std::vector<std::pair<Id, std::string>> History::problemsOfTests(std::string_view name) {
  std::vector<std::pair<Id, std::string>> found;
  for (const auto &[problem, test] : query<Id, Text>(
           "SELECT problem, name FROM tests JOIN problem_tests ON test = tests.id "
           "JOIN problems ON problems.id = problem WHERE base_name = ? ORDER BY last_build DESC",
           lastWordOf(name)))
    found.emplace_back(problem, test);
  return found;
}

std::map<Id, std::set<Id>> History::sightingsOf(Id problem) {
  std::map<Id, std::set<Id>> builds;
  for (const auto &[builder, build] :
       query<Id, Id>("SELECT DISTINCT builder, build FROM failures WHERE problem = ?", problem))
    builds[builder].insert(build);
  return builds;
}

bool History::sameTestFails(Id problem, Id builder, Id build) {
  return queryNumber(
             "SELECT 1 FROM problem_tests own CROSS JOIN problem_tests other ON other.test = "
             "own.test CROSS JOIN failures ON failures.problem = other.problem AND builder = ?2 "
             "AND build = ?3 AND failures.test = own.test WHERE own.problem = ?1 LIMIT 1",
             problem, builder, build) != 0;
}

Strings History::testsIn(Id problem, Id builder, Id build) {
  Strings tests;
  for (const auto &[name] : query<Text>("SELECT name FROM failures JOIN tests ON id = test "
                                        "WHERE problem = ? AND builder = ? AND build = ?",
                                        problem, builder, build))
    tests.push_back(name);
  return tests;
}

TestResults History::resultsOf(Id build) {
  TestResults results;
  for (const auto &[name, result] : query<Text, int>(
           "SELECT name, result FROM results JOIN tests ON id = test WHERE build = ?", build))
    results[name] = static_cast<TestResult>(result);
  return results;
}

void History::listTests(Problem &problem, int most) {
  problem.tests.clear();
  for (const auto &[name] : query<Text>("SELECT name FROM problem_tests JOIN tests ON id = test "
                                        "WHERE problem = ? ORDER BY name LIMIT ?",
                                        problem.id, most))
    problem.tests.push_back(name);
  problem.testCount = static_cast<int>(
      queryNumber("SELECT count(*) FROM problem_tests WHERE problem = ?", problem.id));
}

void History::saveStandings(const std::vector<Problem> &problems) {
  inTransaction(database, [&] {
    for (const Problem &problem : problems)
      query("UPDATE problems SET standing = ?, open = 1 WHERE id = ?", dumpJson(toJson(problem)),
            problem.id);
  });
}

void History::saveMark(Id problem, const Mark &mark) {
  query("UPDATE problems SET mark = ?, marked_through = (SELECT max(id) FROM builds) WHERE id = ?",
        dumpJson(toJson(mark)), problem);
}

void History::saveVerdict(Id problem, std::optional<Verdict> verdict) {
  if (verdict && verdict->guiltyCommit() != nullptr)
    verdict->revertedBy.reset();
  query("UPDATE problems SET verdict = ?, judged_through = (SELECT max(id) FROM builds) "
        "WHERE id = ?",
        verdict ? dumpJson(toJson(*verdict)) : "", problem);
}

StoredComment History::comment(const std::string &repository, int pullRequest) {
  const auto rows = query<Text, Text>(
      "SELECT digest, url FROM comments WHERE repository = ? AND pull_request = ?", repository,
      pullRequest);
  return rows.empty() ? StoredComment() : StoredComment{std::get<0>(rows[0]), std::get<1>(rows[0])};
}

void History::saveComment(const std::string &repository, int pullRequest,
                          const StoredComment &comment) {
  query("INSERT OR REPLACE INTO comments VALUES (?, ?, ?, ?)", repository, pullRequest,
        comment.digest, comment.url);
}

} // namespace culprit
