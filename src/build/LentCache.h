#pragma once

#include "sys/Files.h"
#include "text/Text.h"

namespace culprit {

/// While it lives, the cache of a folder that was lent to `probe` lacks some entries, so that the
/// commit gives them its own defaults. Then the user gets the cache back as it was.
class LentCache {
public:
  /// `entries` are as `cacheOf` gives them.
  LentCache(fs::path build, const Strings &entries);
  ~LentCache();
  LentCache(const LentCache &) = delete;
  LentCache &operator=(const LentCache &) = delete;

  /// Tells what CMake has made of the cache from what the user changes later.
  static void noteConfigured(const fs::path &build);
  /// Also for a folder whose probe was killed. What the user has set since then stays.
  static void giveBack(const fs::path &build);

private:
  fs::path build;
};

} // namespace culprit
