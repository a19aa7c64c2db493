#pragma once

#include "build/Ninja.h"
#include "git/Repository.h"

namespace culprit {

/// Keeps a build folder as a fresh one would be. CMake caches what an older commit decided and
/// leaves the files that it wrote, and Ninja knows only of the inputs that were declared to it.
class Freshness {
public:
  /// `commit` is checked out, and `recipe` identifies how it is to be configured.
  Freshness(const BuildSite &site, const Repository &repository, std::string commit,
            std::string recipe);

  /// Whether the folder was last configured with this recipe, and nothing has changed since that
  /// CMake may have read.
  bool isConfigured() const;
  /// Takes away the cache and all else that configuring wrote, and then calls `configure`. Files
  /// that come back unchanged keep their times, so nothing is compiled again for them.
  bool configureAfresh(const std::function<bool()> &configure) const;
  /// Removes the outputs that this commit does not build, and those that may be out of date
  /// without Ninja's knowing.
  void removeStaleOutputs(const NinjaTargets &targets) const;
  /// Until this is called, the folder counts as never configured.
  void record() const;

  /// Makes the next configuration of the folder a fresh one.
  static void forget(const fs::path &build);

private:
  /// The text of each file that CMake has read, by path.
  std::map<std::string, std::string> cmakeInputs() const;

  const BuildSite &site;
  std::string commit;
  std::string recipe;
  /// Of the last configuration: the recipe, the commit, and a digest of CMake's inputs.
  Strings stamp;
  /// Since that commit. Empty where it is not known.
  std::optional<std::vector<FileChange>> changes;
};

} // namespace culprit
