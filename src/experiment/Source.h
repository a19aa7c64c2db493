#pragma once

#include "git/MergeReplay.h"
#include "git/Patch.h"

namespace culprit {

/// A change to a commit's files.
struct Edit {
  enum class Kind : std::uint8_t {
    /// The code of `commits` is undone, or added. Tests and documents stay as they are.
    Revert,
    Pick,
    /// `paths` become what they are in the one of `commits`.
    Restore,
    /// `files` take the place of the commit's. It is the only kind that has a text of its own.
    Patch
  };

  Kind kind = Kind::Patch;
  /// Oldest first.
  Strings commits;
  /// Only these files, and then only these of their hunks, by number. Empty stands for all.
  Strings paths;
  std::vector<size_t> hunks;
  /// The commit on which it is worked out before it is carried over, where that is another.
  std::string base;
  Overlay files;

  bool operator==(const Edit &) const = default;
};

/// A commit, with changes to it.
struct Source {
  std::string commit;
  std::vector<Edit> edits;
  /// Some of the commits that it names exist only once this merge has been replayed.
  std::optional<Replayed> replayed;

  /// The commits that are undone in it, leaving aside single hunks.
  Strings reverted() const;
  bool operator==(const Source &) const = default;
};

/// The files in which the source differs from its commit. Empty on a conflict.
std::optional<Overlay> filesOf(const Repository &repository, const Source &source);

} // namespace culprit
