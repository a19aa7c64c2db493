#include "history/Recall.h"

#include "culprit/support/Error.h"
#include "sys/Progress.h"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Transaction.h>
#include <fmt/format.h>

namespace culprit {
namespace {

void removeWriteAheadLog(const fs::path &database) {
  for (const char *suffix : {"-wal", "-shm"})
    fs::remove(database.string() + suffix);
}

/// SQLite's backup takes in the write-ahead log, and crosses file systems. Wherever this is killed,
/// one whole history remains.
void moveHistory(const fs::path &old, const fs::path &to) {
  constexpr int waitMilliseconds = 30'000;
  const fs::path draft = to.string() + ".tmp";
  const fs::path link = old.string() + ".tmp";
  fs::remove(draft);
  fs::remove(link);
  removeWriteAheadLog(draft);
  removeWriteAheadLog(to);
  {
    SQLite::Database guard(old, SQLite::OPEN_READWRITE, waitMilliseconds);
    const SQLite::Transaction noWriters(guard, SQLite::TransactionBehavior::IMMEDIATE);
    SQLite::Database source(old, SQLite::OPEN_READONLY, waitMilliseconds);
    SQLite::Database copy(draft, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    SQLite::Backup(copy, source).executeStep();
  }
  fs::permissions(draft, fs::status(old).permissions());
  flushToDisk(draft);
  fs::rename(draft, to);
  flushToDisk(to.parent_path());
  // A job that names the old place with --db or --work-dir still finds its history.
  fs::create_symlink(to, link);
  fs::rename(link, old);
  removeWriteAheadLog(old);
}

/// False where a nightly run is using it.
bool bringAlong(const fs::path &from, const fs::path &to) try {
  const FileLock oneMover(to.string() + ".move.lock");
  oneMover.acquire(to);
  if (fs::exists(to))
    return true;
  // Its owner has put it somewhere safe already.
  if (fs::is_symlink(from)) {
    fs::create_symlink(fs::canonical(from), to);
    return true;
  }
  const FileLock noNightly(lockOfHistory(from));
  if (!noNightly.tryAcquire())
    return false;
  moveHistory(from, to);
  announce(fmt::format("the nightly history has moved from {} to {}", from.string(), to.string()));
  return true;
} catch (const std::runtime_error &error) {
  throw Error(fmt::format("cannot move the history {} to {} ({}); pass --db to use it where it is",
                          from.string(), to.string(), error.what()));
}

} // namespace

fs::path locateHistory(const Context &context, const std::string &database) {
  fs::path wanted = context.historyFile(database);
  const fs::path cached = context.workDirectory / "history.db";
  if (!database.empty() || !fs::exists(cached))
    return wanted;
  if (!fs::exists(wanted))
    return bringAlong(cached, wanted) ? wanted : cached;
  if (!fs::equivalent(cached, wanted))
    announce(fmt::format("warning: the history is {}, and {} is another; read that one with --db, "
                         "or remove it",
                         wanted.string(), cached.string()));
  return wanted;
}

fs::path awaitHistory(const Context &context, const std::string &database) {
  for (;;) {
    fs::path file = locateHistory(context, database);
    if (file == context.historyFile(database))
      return file;
    FileLock(lockOfHistory(file)).acquire(file);
  }
}

fs::path lockOfHistory(const fs::path &history) {
  return fs::weakly_canonical(history).string() + ".lock";
}

} // namespace culprit
