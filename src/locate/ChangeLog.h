#pragma once

#include "git/Repository.h"

#include <unordered_map>

namespace culprit {

/// Which tests and source files each recent commit changed. It is cached commit by commit, so a
/// new revision costs only the commits that are new.
class ChangeLog {
public:
  /// An index into `paths()`.
  using PathId = std::uint32_t;

  /// Both lists are empty for a mechanical update of many files.
  struct Commit {
    std::string parent;
    std::vector<PathId> tests;
    std::vector<PathId> sources;

    /// How firmly the commit ties one of its tests to one of its sources, from 0 to 1.
    double tie() const;
  };

  /// An empty or unwritable `cache` only makes it slower.
  ChangeLog(Repository repository, const fs::path &cache);

  /// The commit and its first-parent ancestors, newest first. What git cannot list in `seconds` is
  /// left for the next run.
  const std::vector<const Commit *> &upTo(const std::string &id, double seconds = 4);
  const Strings &paths() const { return names; }

private:
  bool readFromGit(const std::string &id, size_t count, double seconds);
  void addRecords(std::string_view records);
  PathId idOf(std::string_view path);

  Repository repository;
  fs::path file;
  std::unordered_map<std::string, Commit> commits;
  Strings names;
  std::unordered_map<std::string, PathId> ids;
  std::string tip;
  std::vector<const Commit *> line;
};

} // namespace culprit
