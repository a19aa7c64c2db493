#pragma once

#include "build/Recipe.h"

namespace culprit {

/// culprit's own checkout of a repository, with its builds, logs and journal. It borrows the
/// user's objects, and writes nothing to the user's repository.
class Workspace {
public:
  /// Waits while another culprit holds it. With a `folder`, it is a further one whose paths all
  /// have that in them.
  Workspace(const fs::path &workDirectory, const Repository &user, const std::string &folder = "");

  /// The folder that holds every workspace.
  static fs::path parentIn(const fs::path &workDirectory);
  static fs::path directoryFor(const fs::path &workDirectory, const Repository &user);

  const fs::path &directory() const { return root; }
  fs::path source() const { return root / "src"; }
  fs::path buildDirectory(const Recipe &recipe) const {
    return root / ("build-" + recipe.identity());
  }
  fs::path sessionFile() const { return root / "session"; }
  /// It can read every object of the user's.
  const Repository &repository() const { return own; }
  /// Whether the user has the commit too, and it was not made for a trial.
  bool isUsers(const std::string &commit) const { return user.has(commit); }

  /// For files that last no longer than one run of a test, and for caches.
  fs::path scratch() const { return root / "build-scratch"; }

  /// Touches only the files that differ, and removes those that git does not track. With no
  /// `folders`, checks out everything.
  void checkOut(const std::string &commit, const Strings &folders);
  /// Marks the checkout read-only, or undoes that.
  void setWritable(bool writable) const;
  /// Whether the last checkout left out files that a whole one would have.
  bool omitsFiles() const;

private:
  void select(const Strings &folders);
  void leaveOutMissingFiles(const std::string &commit);

  Repository user;
  fs::path root;
  FileLock lock;
  Repository own;
  std::optional<Strings> sparseFolders;
};

/// The folders of llvm-project that building and running `checks` can read: no other project's,
/// and no other tests. Empty for a repository that is checked out whole.
Strings foldersToCheckOut(const Tree &tree, const Recipe &recipe, const std::vector<Needs> &checks,
                          const Rules &rules);

} // namespace culprit
