#include "history/History.h"

#include "history/Schema.h"
#include "model/FailureJson.h"
#include "model/Names.h"
#include "model/ProblemJson.h"
#include "model/VerdictJson.h"

namespace culprit {
namespace {

using Row = Database::Row;

Json jsonIn(const Row &row, int column) {
  const Json json = Json::parse(row.text(column), nullptr, /*allow_exceptions=*/false);
  return json.is_object() ? json : Json::object();
}

/// The same for every spelling of a test.
std::string_view lastWordOf(std::string_view name) {
  return name.substr(name.find_last_of(" /\\") + 1);
}

/// The least of these stands for a problem: the fullest failure, of the earliest build. The text
/// settles a tie, because builders are read in parallel and arrive in any order.
auto rankAsExample(const Signature &signature, std::int64_t startedAt, std::string json) {
  return std::tuple(-std::ssize(signature.parts()), startedAt, std::move(json));
}

} // namespace

History::History(const fs::path &file) : database(file) {
  migrate(database);
  // A power cut may then lose the last builds, which the next sweep reads again.
  database.run("PRAGMA synchronous = NORMAL");
}

std::map<Id, SweptBuilder> History::builders() {
  std::map<Id, SweptBuilder> all;
  database.run("SELECT id, source, name, tags, premerge, retired, configuration, configured_at "
               "FROM builders",
               {}, [&](const Row &row) {
                 all[row.number(0)] = {
                     row.text(1),        row.text(2),        split(row.text(3), "\n"),
                     row.number(4) != 0, row.number(5) != 0, configurationFromJson(jsonIn(row, 6)),
                     row.number(7)};
               });
  return all;
}

Id History::save(const SweptBuilder &builder) {
  return database.number(
      "INSERT INTO builders (source, name, tags, premerge, retired, configuration, configured_at) "
      "VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE SET tags = ?3, premerge = ?4, "
      "retired = ?5, configuration = ?6, configured_at = ?7 RETURNING id",
      {builder.source, builder.name, join(builder.tags, "\n"), builder.premerge ? 1 : 0,
       builder.retired ? 1 : 0, dumpJson(toJson(builder.configuration)), builder.configuredAt});
}

Id History::problemOf(const Signature &signature) {
  Id found = 0;
  for (const std::string &key : signature.lookupKeys())
    database.run("SELECT id, signature FROM problem_keys JOIN problems ON id = problem "
                 "WHERE key = ?",
                 {digest({key})}, [&](const Row &row) {
                   if ((found == 0 || row.number(0) < found) &&
                       Signature::parse(row.text(1)).sharesCauseWith(signature))
                     found = row.number(0);
                 });
  return found;
}

Id History::problemFor(const Failure &failure, Id build, std::int64_t startedAt) {
  Id id = problemOf(failure.signature);
  bool standsForIt = id == 0;
  if (id == 0)
    id = database.number("INSERT INTO problems (signature, failure, last_build) "
                         "VALUES ('', '', 0) RETURNING id");
  database.run("UPDATE problems SET last_build = ?1 WHERE id = ?2 AND last_build < ?1 "
               "RETURNING signature, failure_at, failure",
               {build, id}, [&](const Row &row) {
                 standsForIt |=
                     rankAsExample(failure.signature, startedAt, dumpJson(toJson(failure))) <
                     rankAsExample(Signature::parse(row.text(0)), row.number(1), row.text(2));
               });
  if (standsForIt) {
    database.run("UPDATE problems SET signature = ?, failure = ?, failure_at = ? WHERE id = ?",
                 {failure.signature.str(), dumpJson(toJson(failure)), startedAt, id});
    for (const std::string &key : failure.signature.lookupKeys())
      database.run("INSERT OR IGNORE INTO problem_keys VALUES (?, ?)", {digest({key}), id});
  }
  return id;
}

void History::record(Id builder, const SweptBuild &build) {
  database.transaction([&] {
    const auto &[colour, url, revision, finishedAt] = build.summary;
    const Id id = database.number(
        "INSERT OR IGNORE INTO builds VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
        {builder, build.key, build.number, build.startedAt, finishedAt, nameOf(colour), revision,
         url, build.reach.failedStep, join(build.reach.passedSteps, "\n"),
         build.reach.testsRan ? 1 : 0});
    if (id == 0)
      return;
    for (const Failure &failure : build.failures) {
      const Id problem = problemFor(failure, id, build.startedAt);
      const std::string name = failure.title();
      database.run("INSERT OR IGNORE INTO tests VALUES (NULL, ?, ?)", {name, lastWordOf(name)});
      const Id test = database.number("SELECT id FROM tests WHERE name = ?", {name});
      database.run("INSERT OR IGNORE INTO problem_tests VALUES (?, ?)", {problem, test});
      database.run("INSERT OR IGNORE INTO failures VALUES (?, ?, ?, ?)",
                   {problem, builder, id, test});
    }
  });
}

std::set<std::string> History::keysOf(Id builder, int most) {
  std::set<std::string> keys;
  database.run("SELECT key FROM builds WHERE builder = ? "
               "ORDER BY started_at DESC, number DESC LIMIT ?",
               {builder, most}, [&](const Row &row) { keys.insert(row.text(0)); });
  return keys;
}

std::vector<StoredBuild> History::buildsOf(Id builder, int most) {
  std::vector<StoredBuild> builds;
  database.run("SELECT id, colour, url, revision, finished_at, failed_step, passed_steps, "
               "tests_ran FROM builds WHERE builder = ? "
               "ORDER BY started_at DESC, number DESC, id DESC LIMIT ?",
               {builder, most}, [&](const Row &row) {
                 builds.push_back({row.number(0),
                                   {valueNamed(row.text(1), BuildColour::Infrastructure),
                                    row.text(2), row.text(3), row.number(4)},
                                   {row.text(5), split(row.text(6), "\n"), row.number(7) != 0}});
               });
  std::ranges::reverse(builds);
  return builds;
}

Id History::reportedThrough() { return database.number("SELECT max(last_build) FROM runs"); }

void History::markReported() {
  database.transaction([&] {
    database.run("INSERT INTO runs SELECT NULL, unixepoch(), coalesce(max(id), 0) FROM builds");
    database.run("UPDATE problems SET open = standing ->> 'state' != 'fixed' "
                 "WHERE open AND standing != ''");
  });
}

std::vector<Id> History::liveProblems() {
  std::vector<Id> ids;
  database.run("SELECT id FROM problems WHERE open OR last_build > ?", {reportedThrough()},
               [&](const Row &row) { ids.push_back(row.number(0)); });
  return ids;
}

StoredProblem History::problem(Id id) {
  StoredProblem problem;
  database.run("SELECT failure, standing, verdict, judged_through FROM problems WHERE id = ?", {id},
               [&](const Row &row) {
                 problem = {failureFromJson(jsonIn(row, 0)), problemFromJson(jsonIn(row, 1)),
                            std::nullopt, row.number(3)};
                 if (const Json verdict = jsonIn(row, 2); !verdict.empty())
                   problem.verdict = verdictFromJson(verdict);
               });
  problem.standing.id = id;
  return problem;
}

std::vector<std::pair<Id, std::string>> History::problemsOfTests(std::string_view name) {
  std::vector<std::pair<Id, std::string>> found;
  database.run("SELECT problem, name FROM tests JOIN problem_tests ON test = tests.id "
               "JOIN problems ON problems.id = problem WHERE base_name = ? "
               "ORDER BY last_build DESC",
               {lastWordOf(name)},
               [&](const Row &row) { found.emplace_back(row.number(0), row.text(1)); });
  return found;
}

std::map<Id, std::set<Id>> History::sightingsOf(Id problem) {
  std::map<Id, std::set<Id>> builds;
  database.run("SELECT DISTINCT builder, build FROM failures WHERE problem = ?", {problem},
               [&](const Row &row) { builds[row.number(0)].insert(row.number(1)); });
  return builds;
}

bool History::sameTestFails(Id problem, Id builder, Id build) {
  return database.number(
             "SELECT 1 FROM problem_tests own CROSS JOIN problem_tests other ON other.test = "
             "own.test CROSS JOIN failures ON failures.problem = other.problem AND builder = ?2 "
             "AND build = ?3 AND failures.test = own.test WHERE own.problem = ?1 LIMIT 1",
             {problem, builder, build}) != 0;
}

void History::listTests(Problem &problem, int most) {
  problem.tests.clear();
  database.run("SELECT name FROM problem_tests JOIN tests ON id = test WHERE problem = ? "
               "ORDER BY name LIMIT ?",
               {problem.id, most}, [&](const Row &row) { problem.tests.push_back(row.text(0)); });
  problem.testCount = static_cast<int>(
      database.number("SELECT count(*) FROM problem_tests WHERE problem = ?", {problem.id}));
}

void History::saveStandings(const std::vector<Problem> &problems) {
  database.transaction([&] {
    for (const Problem &problem : problems)
      database.run("UPDATE problems SET standing = ?, open = 1 WHERE id = ?",
                   {dumpJson(toJson(problem)), problem.id});
  });
}

void History::saveVerdict(Id problem, const std::optional<Verdict> &verdict) {
  database.run("UPDATE problems SET verdict = ?, judged_through = (SELECT max(id) FROM builds) "
               "WHERE id = ?",
               {verdict ? dumpJson(toJson(*verdict)) : "", problem});
}

StoredComment History::comment(const std::string &repository, int pullRequest) {
  StoredComment comment;
  database.run("SELECT digest, url FROM comments WHERE repository = ? AND pull_request = ?",
               {repository, pullRequest},
               [&](const Row &row) { comment = {row.text(0), row.text(1)}; });
  return comment;
}

void History::saveComment(const std::string &repository, int pullRequest,
                          const StoredComment &comment) {
  database.run("INSERT OR REPLACE INTO comments VALUES (?, ?, ?, ?)",
               {repository, pullRequest, comment.digest, comment.url});
}

} // namespace culprit
