#pragma once

#include "git/Repository.h"

#include <functional>
#include <map>

namespace culprit {

/// The first-parent history between two commits. Position 0 is the good end, and the commits that
/// may be guilty are 1 to `size()`.
class CommitRange {
public:
  /// Throws Error where `good` is no ancestor of `bad`, or a shallow clone lacks part of the way.
  CommitRange(const Repository &repository, const std::string &good, const std::string &bad);

  /// The same states of the source, newest first, for finding the commit that ended a failure.
  /// Each position then has the message of the commit that it undoes.
  CommitRange backwards() const;
  /// The same range, for commits that repeat the changes of `originals`, one for each position.
  /// Each position then has its original's message, author and time.
  CommitRange standingFor(const std::vector<GitCommit> &originals) const;
  bool isBackwards() const { return runsBackwards; }
  /// The commit that makes the difference between this position and the one before.
  const GitCommit &changer(size_t position) const {
    return (changers.empty() ? commits : changers).at(position);
  }

  size_t size() const { return commits.size() - 1; }
  const GitCommit &operator[](size_t position) const { return commits.at(position); }
  const GitCommit &good() const { return commits.front(); }
  const GitCommit &bad() const { return commits.back(); }
  /// What the commit changed against its first parent.
  const std::vector<FileChange> &changes(size_t position) const { return changed.at(position); }
  std::optional<size_t> positionOf(const std::string &commit) const;
  bool touches(size_t position, std::string_view path) const;

  /// The name of the bad end's file `path` at each position, through renames; "" where absent.
  Strings namesOf(const std::string &path) const;
  /// The last later position whose message says that it reverts this one, or 0.
  size_t revertedAt(size_t position) const { return reverts.at(position); }
  /// The later positions that remove a line which this one added, or bring back one which it
  /// removed, in a file that `matters`. Newest first.
  std::vector<size_t> rewritersOf(size_t position,
                                  const std::function<bool(const std::string &)> &matters) const;

private:
  void findReverts();
  /// What the file that this position adds was called before; `name` if it is new.
  std::string formerName(size_t position, const std::string &name) const;

  Repository repository;
  std::vector<GitCommit> commits;
  std::vector<GitCommit> changers;
  bool runsBackwards = false;
  std::vector<std::vector<FileChange>> changed;
  std::map<std::string, size_t> positions;
  std::vector<size_t> reverts;
};

bool isAncestor(const Repository &repository, const std::string &older, const std::string &newer);
/// Whether `later`'s message says that it reverts `commit`.
bool saysItReverts(const GitCommit &later, const GitCommit &commit);
/// Old and new names of the files that were renamed between two commits.
std::vector<std::pair<std::string, std::string>>
renamesBetween(const Repository &repository, const std::string &from, const std::string &to);
/// The first-parent commit that wrote a line, if it did so after the time `since`. Empty for a root
/// commit or a shallow boundary, which only seem to have written it.
std::optional<std::string> recentWriterOfLine(const Repository &repository,
                                              const std::string &commit, const std::string &path,
                                              int line, std::int64_t since);

} // namespace culprit
