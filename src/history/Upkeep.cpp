// The parts of History that remove or replace what was recorded.

#include "history/Queries.h"

namespace culprit {

std::string History::setting(const char *name) {
  const auto rows = query<Text>("SELECT value FROM settings WHERE name = ?", name);
  return rows.empty() ? "" : std::get<0>(rows[0]);
}

void History::removeUnseenProblems() {
  constexpr std::array statements = {
      "DELETE FROM problem_keys WHERE problem NOT IN (SELECT problem FROM failures)",
      "DELETE FROM problem_tests WHERE problem NOT IN (SELECT problem FROM failures)",
      "DELETE FROM problems WHERE id NOT IN (SELECT problem FROM failures)",
      "DELETE FROM tests WHERE id NOT IN (SELECT test FROM problem_tests)",
      "DELETE FROM results WHERE test NOT IN (SELECT id FROM tests) OR build NOT IN (SELECT id "
      "FROM builds)"};
  for (const char *statement : statements)
    query(statement);
}

void History::useRules(const std::string &rules) {
  constexpr int mostBuilds = 50;
  if (setting("rules") == rules)
    return;
  inTransaction(database, [&] {
    // A sweep of a master goes on from the last build that it knows, so none may be left out.
    query(
        "UPDATE builds SET stale = 1 WHERE id IN (SELECT id FROM (SELECT builds.id, "
        "row_number() OVER (PARTITION BY builder ORDER BY builds.id DESC) AS age FROM builds JOIN "
        "(SELECT builder, min(build) AS first FROM failures JOIN problems ON problems.id = problem "
        "WHERE open GROUP BY builder) USING (builder) WHERE builds.id >= first) WHERE age <= ?)",
        mostBuilds);
    query("INSERT OR REPLACE INTO settings VALUES ('rules', ?)", rules);
  });
}

void History::dropReplacedProblems() {
  inTransaction(database, [&] {
    query("DELETE FROM failures WHERE build IN (SELECT builds.id FROM builders JOIN builds "
          "ON builder = builders.id WHERE retired AND premerge)");
    query(
        "DELETE FROM builds WHERE builder IN (SELECT id FROM builders WHERE retired AND premerge)");
    removeUnseenProblems();
  });
}

std::int64_t History::prunedBefore() {
  return queryNumber("SELECT value FROM settings WHERE name = 'pruned before'");
}

void History::prune(std::int64_t now, int days) {
  constexpr std::int64_t day = 86'400;
  // A job that has not run for a while keeps what it knew.
  const std::int64_t limit =
      std::min(now, queryNumber("SELECT coalesce(max(finished_at), 0) FROM builds")) - days * day;
  if (queryNumber("SELECT 1 FROM builds WHERE finished_at < ? LIMIT 1", limit) == 0)
    return;
  inTransaction(database, [&] {
    // A builder keeps its last build, and those since it last showed a problem that is still open.
    // A disabled test may stay so for good, so it counts only until its last failure is that old.
    query("CREATE TEMP TABLE IF NOT EXISTS old (id INTEGER PRIMARY KEY)");
    query(
        "INSERT INTO old SELECT builds.id FROM builds JOIN builders ON builders.id = builder "
        "JOIN (SELECT builder, max(id) AS last, max(finished_at) AS last_at FROM builds "
        "GROUP BY builder) USING (builder) LEFT JOIN (SELECT builder, min(seen) AS seen FROM "
        "(SELECT builder, max(build) AS seen FROM failures JOIN problems ON problems.id = problem "
        "WHERE open AND NOT (nullif(standing, '') ->> 'state' IS 'disabled' AND nullif(standing, "
        "'') ->> 'last_seen' < ?1) "
        "GROUP BY problem, builder) GROUP BY builder) USING (builder) "
        "WHERE finished_at < ?1 AND (builds.id < coalesce(seen, last) OR (retired AND last_at < "
        "?1))",
        limit);
    query("DELETE FROM failures WHERE build IN old");
    query("DELETE FROM builds WHERE id IN old");
    query("DELETE FROM old");
    query("DELETE FROM builders WHERE retired AND id NOT IN (SELECT builder FROM builds)");
    query("DELETE FROM runs WHERE id < (SELECT max(id) FROM runs)");
    removeUnseenProblems();
    query("INSERT OR REPLACE INTO settings VALUES ('pruned before', max(?, ?))", limit,
          prunedBefore());
  });
}

} // namespace culprit
