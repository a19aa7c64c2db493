#pragma once

#include "build/Tools.h"

namespace culprit {

/// Copies of what recent source states built, beside their build folder. A test runs in such a
/// copy and never in the folder itself: so it sees nothing of another state or an earlier trial,
/// and a state can be run again without a build.
class KeptTools {
public:
  explicit KeptTools(const fs::path &build);

  /// Copies the tools that have just been built at `site`. `state` names them from now on.
  void keep(const std::string &state, const Tools &tools, const BuildSite &site) const;
  std::optional<Tools> find(const std::string &state) const;
  /// False where a file outside the checkout that the build read, such as a system header, has
  /// changed since.
  bool areCurrent(const std::string &state) const;
  /// Whether two folders from `folderOf` have the very same files. False for any other folder.
  static bool areEqual(const fs::path &left, const fs::path &right);
  fs::path folderOf(const std::string &state) const { return store / state / "files"; }
  void forgetAll() const;

  // Programs and lit's configuration hold the build folder's path, so a copy has to run there.

  /// Moves the build folder aside, and leaves an empty one in its place.
  void vacate() const;
  /// Fills that one.
  void install(const std::string &state) const;
  /// Brings the real folder back, if it is aside. Also mends what a killed culprit left.
  void restore() const;

private:
  /// Most recently used first.
  std::vector<fs::path> copies() const;
  void makeRoom() const;

  fs::path build;
  fs::path aside;
  fs::path store;
};

} // namespace culprit
