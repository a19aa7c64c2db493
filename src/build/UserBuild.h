#pragma once

#include "build/BuildSite.h"
#include "git/Repository.h"

namespace culprit {

/// Pairs of a folder and what is to stand in its place.
using Moves = std::vector<std::pair<std::string, std::string>>;

/// Respells the absolute paths in a command or a file that lie in one of the folders.
std::string movePaths(std::string_view text, Moves moves);

/// A configured folder's settings and the results of its checks, as -D arguments.
Strings cacheOf(const fs::path &build);

/// The variable that one of those sets.
std::string nameOfEntry(const std::string &entry);

/// A build folder of the user's, which is read and never written.
struct UserBuild {
  /// Throws Error where `folder` is no build of this checkout.
  UserBuild(const fs::path &folder, const Repository &repository);

  /// Its cache, for a build at `site`.
  Strings settingsAt(const BuildSite &site) const;
  /// From its paths to those of `site`.
  Moves movesTo(const BuildSite &site) const;
  /// Whether it has built these programs since a header of the checkout last changed, so that
  /// `commit` can be built from it with little compiling.
  bool isCurrent(const Strings &programs, const Repository &repository) const;

  /// The one that is checked out.
  std::string commit;
  /// Both are spelled as its commands spell them.
  fs::path build;
  fs::path checkout;
  /// Relative to the checkout.
  std::string sourceDirectory;
  /// Paths that are to be a site's own have placeholders here.
  Strings cache;
};

/// The folder of the top CMakeLists.txt of a configured build.
fs::path configuredSourceOf(const fs::path &build);

/// The Ninja that a build was configured with. Another version may not read its records.
std::string ninjaOf(const fs::path &build);

/// Throws Error where `build` was configured from another checkout, whose source it would build.
void requireBuildOf(const fs::path &checkout, const fs::path &build);

/// The folder in or beside the checkout in which Ninja last built its top project, or an empty
/// path. One that was moved, or that holds the source too, does not count.
fs::path findUserBuild(const Repository &repository);

} // namespace culprit
