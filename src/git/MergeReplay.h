#pragma once

#include "git/Repository.h"

#include <map>
#include <set>

namespace culprit {

/// Says which line of commits a MergeReplay makes. Equal values give equal ids on any machine.
struct Replayed {
  std::string merge;
  /// The commit after the merge in whose files the line ends.
  std::string end;
  /// Conflicts are settled for the merged branch, and not for the first parent.
  bool takesTheirs = false;

  bool operator==(const Replayed &) const = default;
};

/// A line of commits that exists only in culprit's repository: a merge's first parent, each merged
/// commit on top of it, what the merge's author changed besides, and the rest of the range.
struct MergeReplay {
  MergeReplay(const Repository &repository, const Replayed &replayed);

  Replayed replayed;
  std::string start;
  std::string tip;
  /// By the id of its replay.
  std::map<std::string, GitCommit> originals;
  /// "" where the replay ends as the merge does.
  std::string resolution;
  Strings conflicts;
  /// The replays from the first conflict on, which lack some of one side's lines.
  std::set<std::string> incomplete;
};

} // namespace culprit
