#pragma once

// A CMake cache does not say what its user chose, and gives every commit the defaults of one.

#include "build/Workspace.h"

namespace culprit {

/// The text, before and after, of each of these files that CMake may read and that changes in more
/// than its list of sources.
std::string changedScriptsOf(const Repository &repository, const std::string &before,
                             const std::string &after, const std::vector<FileChange> &changes);

/// Where the defaults in a cache may have come from.
struct DefaultsQuestion {
  /// Has the user's build.
  const Recipe &recipe;
  /// Commits of the workspace, the likeliest first.
  Strings commits;
  /// What `changedScriptsOf` gives between them.
  std::string scripts;
  const std::vector<Needs> &checks;
};

/// The entries of the user's cache that one of the commits arrives at by itself, given the others.
Strings defaultsIn(const DefaultsQuestion &question, Workspace &workspace, const Rules &rules);

/// The recipe of a user's build, with these entries of its cache left to each commit.
Recipe leavingOut(const Strings &entries, Recipe recipe);

} // namespace culprit
