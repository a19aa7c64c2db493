#pragma once

#include "culprit/support/Error.h"
#include "history/History.h"

#include <SQLiteCpp/Transaction.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <sqlite3.h>

#include <array>

namespace culprit {

using Text = std::string;

[[noreturn]] inline void failToUse(const std::string &file, const SQLite::Exception &error) {
  const std::string what = fmt::format("cannot use the history {}: {}; ", file, error.what());
  switch (error.getErrorCode()) {
  case SQLITE_FULL:
  case SQLITE_IOERR:
    throw MachineTrouble(what + "free some disk space and run the command again");
  case SQLITE_NOTADB:
  case SQLITE_CORRUPT:
    throw Error(what + "restore it from a backup, or name another file with --db");
  case SQLITE_BUSY:
    throw Error(what + "close the program that is writing to it, or name another file with --db");
  default:
    throw Error(what + "check its permissions, or name another file with --db");
  }
}

/// All that `work` changes is stored, or none of it.
void inTransaction(SQLite::Database &database, const auto &work) try {
  SQLite::Transaction transaction(database, SQLite::TransactionBehavior::IMMEDIATE);
  work();
  transaction.commit();
} catch (const SQLite::Exception &error) {
  failToUse(database.getFilename(), error);
}

template <typename... Columns>
std::vector<std::tuple<Columns...>> History::query(const char *sql, const auto &...values) try {
  SQLite::Statement &statement = statements.try_emplace(sql, database, sql).first->second;
  statement.tryReset();
  SQLite::bind(statement, values...);
  std::vector<std::tuple<Columns...>> rows;
  while (statement.executeStep()) {
    // NOLINTNEXTLINE(misc-const-correctness): only a statement without columns leaves it at 0.
    [[maybe_unused]] int column = 0;
    const auto fill = [&](Columns &...fields) {
      ((fields = statement.getColumn(column++).operator Columns()), ...);
    };
    std::apply(fill, rows.emplace_back());
  }
  return rows;
} catch (const SQLite::Exception &error) {
  failToUse(database.getFilename(), error);
}

Id History::queryNumber(const char *sql, const auto &...values) {
  const auto rows = query<Id>(sql, values...);
  return rows.empty() ? 0 : std::get<0>(rows[0]);
}

/// Brings a history's tables up to this release's version. Throws Error, and changes nothing, for
/// another program's database or a later release's.
void migrate(SQLite::Database &database);

} // namespace culprit
