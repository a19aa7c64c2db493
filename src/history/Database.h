#pragma once

#include "sys/Files.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <variant>
#include <vector>

struct sqlite3;
struct sqlite3_stmt;

namespace culprit {

/// An SQLite file. Statements are literals, and every value is bound, so no text becomes SQL.
class Database {
public:
  using Value = std::variant<std::int64_t, std::string_view>;
  using Values = std::initializer_list<Value>;

  class Row {
  public:
    explicit Row(sqlite3_stmt *statement) : statement(statement) {}
    std::int64_t number(int column) const;
    std::string text(int column) const;

  private:
    sqlite3_stmt *statement;
  };

  /// Creates the file if there is none. Throws Error, as everything here does, naming the file.
  explicit Database(fs::path file);

  /// Several statements, with no values.
  void runScript(const std::string &sql);
  /// `onRow` must not run the same statement.
  void run(const char *sql, Values values = {}, const std::function<void(const Row &)> &onRow = {});
  /// The first column of the last row, or 0.
  std::int64_t number(const char *sql, Values values = {});
  /// All of `work` is stored, or none of it.
  void transaction(const std::function<void()> &work);

  const fs::path file;

private:
  void check(int status) const;

  std::shared_ptr<sqlite3> connection;
  std::map<const char *, std::shared_ptr<sqlite3_stmt>> prepared;
};

} // namespace culprit
