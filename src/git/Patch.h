#pragma once

#include "git/Repository.h"

#include <functional>
#include <map>

namespace culprit {

struct FileContent {
  std::string text;
  unsigned mode = 0100644;

  bool operator==(const FileContent &) const = default;
};

/// Files to put in place of a commit's. An empty value removes the file.
using Overlay = std::map<std::string, std::optional<FileContent>>;

/// What reverting `commits` (oldest first) on top of `onto` would change, worked out in memory and
/// through later renames. Files for which `keep` is true stay as they are. Empty on a conflict.
std::optional<Overlay> revertOnto(const Repository &repository, const std::string &onto,
                                  const Strings &commits,
                                  const std::function<bool(const std::string &)> &keep);

/// Writes a commit on top of `base` to the object store. Equal arguments give the same id.
std::string commitOverlay(const Repository &repository, const std::string &base,
                          const Overlay &overlay);
std::string writeCommit(const Repository &repository, const std::string &tree,
                        const Strings &parents, const std::string &message);

/// Hunks in unified format, without file headers. Empty for equal or binary texts.
std::string unifiedDiff(std::string_view before, std::string_view after, unsigned context);

} // namespace culprit
