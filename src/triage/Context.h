#pragma once

#include "git/Repository.h"
#include "rules/Rules.h"

namespace culprit {

/// The options that every command has. `culprit COMMAND --help` says what each means.
struct CommonOptions {
  std::string repository;
  Strings rules;
  std::string workDirectory;
  /// The options that a report repeats, as they were given: those that hold on any machine, and
  /// those that name this one's folders.
  Strings howToSearch;
  Strings where;
  /// The value of --build-dir, for a command that has it.
  std::string buildDirectory;
};

/// What every command starts from.
struct Context {
  explicit Context(const CommonOptions &options);

  /// Throws Error where there is none.
  const Repository &requireRepository() const;
  fs::path indexCache() const { return workDirectory / "index-v1"; }
  fs::path resultsFolder() const { return workDirectory / "results-v1"; }
  /// `database` is the value of --db. A work directory that the user named holds its own history.
  fs::path historyFile(const std::string &database = "") const;

  CommonOptions given;
  Rules rules;
  std::optional<Repository> repository;
  /// The user named the repository, rather than happening to be in one.
  bool repositoryWasNamed;
  fs::path workDirectory;
};

} // namespace culprit
