#include "history/Database.h"

#include "culprit/support/Error.h"

#include <fmt/core.h>
#include <sqlite3.h>

namespace culprit {

std::int64_t Database::Row::number(int column) const {
  return sqlite3_column_int64(statement, column);
}

std::string Database::Row::text(int column) const {
  const auto *bytes = static_cast<const char *>(sqlite3_column_blob(statement, column));
  return bytes != nullptr ? std::string(bytes, sqlite3_column_bytes(statement, column)) : "";
}

Database::Database(fs::path path) : file(std::move(path)) {
  constexpr int patienceMilliseconds = 30'000;
  sqlite3 *opened = nullptr;
  const int status = sqlite3_open(fs::absolute(file).c_str(), &opened);
  connection.reset(opened, sqlite3_close_v2);
  check(status);
  sqlite3_busy_timeout(opened, patienceMilliseconds);
}

void Database::check(int status) const {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
    return;
  const std::string what = fmt::format("{}: {}", file.string(), sqlite3_errmsg(connection.get()));
  if (status == SQLITE_FULL || status == SQLITE_IOERR)
    throw MachineTrouble(what + "; free some space and run again");
  throw Error(what + (status == SQLITE_NOTADB || status == SQLITE_CORRUPT
                          ? "; restore it from a backup, or name another file with --db"
                          : "; check its permissions, or name another file with --db"));
}

void Database::runScript(const std::string &sql) {
  check(sqlite3_exec(connection.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::run(const char *sql, Values values, const std::function<void(const Row &)> &onRow) {
  std::shared_ptr<sqlite3_stmt> &kept = prepared[sql];
  if (!kept) {
    sqlite3_stmt *made = nullptr;
    check(sqlite3_prepare_v2(connection.get(), sql, -1, &made, nullptr));
    kept.reset(made, sqlite3_finalize);
  }
  const std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt *)> statement(kept.get(), sqlite3_reset);
  int index = 0;
  for (const Value &value : values) {
    if (const auto *text = std::get_if<std::string_view>(&value))
      check(sqlite3_bind_text64(statement.get(), ++index, text->empty() ? "" : text->data(),
                                text->size(), SQLITE_STATIC, SQLITE_UTF8));
    else
      check(sqlite3_bind_int64(statement.get(), ++index, std::get<std::int64_t>(value)));
  }
  int status = sqlite3_step(statement.get());
  for (; status == SQLITE_ROW; status = sqlite3_step(statement.get()))
    if (onRow)
      onRow(Row(statement.get()));
  check(status);
}

std::int64_t Database::number(const char *sql, Values values) {
  std::int64_t value = 0;
  run(sql, values, [&](const Row &row) { value = row.number(0); });
  return value;
}

void Database::transaction(const std::function<void()> &work) {
  run("BEGIN IMMEDIATE");
  try {
    work();
    run("COMMIT");
  } catch (...) {
    sqlite3_exec(connection.get(), "ROLLBACK", nullptr, nullptr, nullptr);
    throw;
  }
}

} // namespace culprit
