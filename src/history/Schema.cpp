#include "history/Queries.h"

#include "sys/Http.h"
#include "text/Regex.h"

namespace culprit {
namespace {

constexpr std::int64_t applicationId = 0x43554C50; // "CULP"

/// Step N takes version N to N + 1. A released step never changes; add another.
constexpr std::array migrations = {R"sql(
CREATE TABLE builders (
  id INTEGER PRIMARY KEY, source TEXT NOT NULL, name TEXT NOT NULL, tags TEXT NOT NULL,
  premerge INTEGER NOT NULL, retired INTEGER NOT NULL, configuration TEXT NOT NULL,
  configured_at INTEGER NOT NULL, UNIQUE (source, name));
CREATE TABLE builds (
  id INTEGER PRIMARY KEY AUTOINCREMENT, builder INTEGER NOT NULL REFERENCES builders,
  key TEXT NOT NULL, number INTEGER NOT NULL, started_at INTEGER NOT NULL,
  finished_at INTEGER NOT NULL, colour TEXT NOT NULL, revision TEXT NOT NULL, url TEXT NOT NULL,
  failed_step TEXT NOT NULL, passed_steps TEXT NOT NULL, tests_ran INTEGER NOT NULL,
  UNIQUE (builder, key));
CREATE INDEX builds_in_order ON builds (builder, started_at, number);
CREATE TABLE problems (
  id INTEGER PRIMARY KEY, signature TEXT NOT NULL, failure TEXT NOT NULL,
  last_build INTEGER NOT NULL, open INTEGER NOT NULL DEFAULT 1,
  standing TEXT NOT NULL DEFAULT '', verdict TEXT NOT NULL DEFAULT '',
  judged_through INTEGER NOT NULL DEFAULT 0, failure_at INTEGER NOT NULL DEFAULT 0);
CREATE TABLE problem_keys (
  key TEXT NOT NULL, problem INTEGER NOT NULL REFERENCES problems,
  PRIMARY KEY (key, problem)) WITHOUT ROWID;
CREATE TABLE tests (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, base_name TEXT NOT NULL);
CREATE INDEX tests_by_base_name ON tests (base_name);
CREATE TABLE problem_tests (
  problem INTEGER NOT NULL REFERENCES problems, test INTEGER NOT NULL REFERENCES tests,
  PRIMARY KEY (problem, test)) WITHOUT ROWID;
CREATE INDEX problems_by_test ON problem_tests (test, problem);
CREATE TABLE failures (
  problem INTEGER NOT NULL REFERENCES problems, builder INTEGER NOT NULL REFERENCES builders,
  build INTEGER NOT NULL REFERENCES builds, test INTEGER NOT NULL REFERENCES tests,
  PRIMARY KEY (problem, builder, build, test)) WITHOUT ROWID;
CREATE TABLE runs (
  id INTEGER PRIMARY KEY, finished_at INTEGER NOT NULL, last_build INTEGER NOT NULL);
CREATE TABLE comments (
  repository TEXT NOT NULL, pull_request INTEGER NOT NULL, digest TEXT NOT NULL, url TEXT NOT NULL,
  PRIMARY KEY (repository, pull_request)) WITHOUT ROWID;
)sql",
                                   R"sql(
ALTER TABLE builds ADD log TEXT NOT NULL DEFAULT '';
ALTER TABLE builds ADD stale INTEGER NOT NULL DEFAULT 0;
ALTER TABLE problems ADD mark TEXT NOT NULL DEFAULT '';
ALTER TABLE problems ADD marked_through INTEGER NOT NULL DEFAULT 0;
CREATE INDEX failures_by_build ON failures (build);
CREATE TABLE settings (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;
)sql",
                                   R"sql(
ALTER TABLE builds ADD content TEXT NOT NULL DEFAULT '';
ALTER TABLE builds ADD lit_runs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE builds ADD tests_found INTEGER NOT NULL DEFAULT 0;
ALTER TABLE builds ADD tests_disabled INTEGER NOT NULL DEFAULT 0;
CREATE TABLE results (
  build INTEGER NOT NULL REFERENCES builds, test INTEGER NOT NULL REFERENCES tests,
  result INTEGER NOT NULL, PRIMARY KEY (build, test)) WITHOUT ROWID;
UPDATE builds SET tests_ran = 1 WHERE colour = 'green';
-- Version 2 kept URLs and commands as the user had typed them.
PRAGMA secure_delete = ON;
UPDATE OR IGNORE builders SET source = scrubbed(source), name = scrubbed(name)
  WHERE id IN (SELECT max(id) FROM builders GROUP BY scrubbed(source), scrubbed(name));
UPDATE builders SET source = scrubbed(source) || '#' || id, name = scrubbed(name), retired = 1
  WHERE source != scrubbed(source);
UPDATE builds SET url = scrubbed(url) WHERE url != scrubbed(url);
UPDATE problems SET standing = scrubbed(standing), verdict = scrubbed(verdict);
UPDATE problems SET verdict = json_remove(verdict, '$.repeat')
  WHERE nullif(verdict, '') ->> 'repeat' LIKE '%--setup%';
-- It also kept sentences that held only on the day of the verdict.
UPDATE problems SET verdict = json_set(verdict, '$.notes', json((
  SELECT json_group_array(value) FROM json_each(verdict, '$.notes')
  WHERE value NOT LIKE 'It has % been reverted%' AND value NOT LIKE 'The failure''s files have changed%')))
  WHERE nullif(verdict, '') -> 'notes' IS NOT NULL;
UPDATE problems SET verdict = json_remove(verdict, '$.notes') WHERE nullif(verdict, '') -> 'notes' = '[]';
)sql"};

/// For SQL: the text, with no credentials in any of its URLs.
void scrubbed(sqlite3_context *call, int /*count*/, sqlite3_value **arguments) {
  static const Regex url(R"(https?://[^\s"\\]*[^\s"\\'])");
  const std::string original = reinterpret_cast<const char *>(sqlite3_value_text(arguments[0]));
  std::string text;
  size_t done = 0;
  for (const Match &match : url.searchAll(original)) {
    const auto start = static_cast<size_t>(match[0].data() - original.data());
    text += original.substr(done, start - done) + withoutCredentials(match.str(0));
    done = start + match[0].size();
  }
  text += original.substr(done);
  sqlite3_result_text(call, text.c_str(), static_cast<int>(text.size()), SQLITE_TRANSIENT);
}

size_t versionOf(SQLite::Database &database) {
  if (database.execAndGet("PRAGMA application_id").getInt64() != applicationId &&
      database.execAndGet("SELECT count(*) FROM sqlite_master").getInt64() > 0)
    throw Error(fmt::format("{} is another program's database; name another file with --db",
                            database.getFilename()));
  const size_t version = database.execAndGet("PRAGMA user_version").getUInt();
  if (version > migrations.size())
    throw Error(fmt::format("{} has format version {}, but this release reads only up to version "
                            "{}; upgrade culprit",
                            database.getFilename(), version, migrations.size()));
  return version;
}

} // namespace

void migrate(SQLite::Database &database) {
  if (versionOf(database) == migrations.size())
    return;
  // With a write-ahead log, readers do not wait for a sweep.
  database.exec("PRAGMA journal_mode = WAL");
  database.createFunction("scrubbed", 1, /*abDeterministic=*/true, nullptr, scrubbed);
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  for (size_t version = versionOf(database); version < migrations.size(); ++version)
    database.exec(migrations.at(version));
  database.exec(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", applicationId,
                            migrations.size()));
  transaction.commit();
}

} // namespace culprit
