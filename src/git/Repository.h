#pragma once

#include "sys/Files.h"
#include "text/Text.h"

#include <memory>

struct git_repository;

namespace culprit {

struct GitCommit {
  std::string id;
  std::string tree;
  Strings parents;
  std::string subject;
  std::string message;
  std::string author;
  /// When it was committed, in seconds since 1970.
  std::int64_t time = 0;
};

struct TreeEntry {
  std::string name;
  std::string id;
  unsigned mode = 0;

  bool isDirectory() const { return mode == 0040000; }
  bool isSubmodule() const { return mode == 0160000; }
};

/// One file that differs between two trees. An id is empty on the side that lacks the file.
struct FileChange {
  std::string path;
  TreeEntry before;
  TreeEntry after;

  bool isEdit() const { return !before.id.empty() && !after.id.empty(); }
};

/// A git repository. libgit2 reads only its object store, and the git program does the rest:
/// libgit2 cannot open sparse, partial or reftable checkouts.
class Repository {
public:
  /// The repository that encloses `directory`, if any.
  static std::optional<Repository> find(const fs::path &directory);
  static Repository open(const fs::path &directory);
  /// Why git will not open the repository that is there, and the way out; or "".
  static std::string refusalOf(const fs::path &directory);

  /// The top of the working tree, or the git directory of a bare repository.
  const fs::path &root() const { return top; }
  /// The git directory that linked worktrees share.
  const fs::path &commonDirectory() const { return common; }
  bool isShallow() const { return fs::exists(common / "shallow"); }
  /// The remote that supplies the objects a partial clone lacks, or "".
  std::string promisorRemote() const;

  /// Runs git here and returns its output. Throws Error where it fails.
  std::string git(const Strings &arguments, const std::string &input = "") const;
  std::optional<std::string> tryGit(const Strings &arguments) const;
  /// Whatever git has printed when it ends or the time is up.
  std::string gitWithin(double seconds, const Strings &arguments) const;

  std::optional<std::string> tryResolve(const std::string &revision) const;
  /// The full id of a commit. `role` names it in the error, as in "good revision".
  std::string resolve(const std::string &revision, std::string_view role) const;

  // The rest take full ids.
  bool has(const std::string &object) const;
  GitCommit commit(const std::string &id) const;
  /// The path "" is the root tree.
  std::optional<TreeEntry> entry(const std::string &commit, std::string_view path) const;
  std::vector<TreeEntry> list(const std::string &tree) const;
  /// Empty where `path` is no directory.
  std::vector<TreeEntry> list(const std::string &commit, std::string_view path) const;
  /// Every file below the tree, with its relative path as its name. Stops early once it has
  /// found more than `enough`.
  std::vector<TreeEntry> listRecursively(const std::string &tree, size_t enough = SIZE_MAX) const;
  std::string blob(const std::string &id) const;
  std::optional<std::string> read(const std::string &commit, std::string_view path) const;
  /// An empty `from` stands for the empty tree. Renames appear as a removal and an addition.
  /// Stops early once it has found more than `enough`.
  std::vector<FileChange> changes(const std::string &from, const std::string &to,
                                  size_t enough = SIZE_MAX) const;
  /// In a partial clone, fetches those of `objects` that are missing, in one request.
  void prefetch(const Strings &objects) const;

  git_repository *handle() const { return store.get(); }

private:
  void ensure(const std::string &object) const;

  fs::path top;
  fs::path common;
  std::shared_ptr<git_repository> store;
};

} // namespace culprit
