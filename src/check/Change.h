#pragma once

#include "check/Base.h"
#include "culprit/model/Report.h"
#include "git/CommitRange.h"
#include "locate/Tree.h"

namespace culprit {

/// The commits to check as a bot would meet them: one after the other on top of the base.
class Change {
public:
  /// `own` is culprit's repository, and gets the commits that this takes. `tip` may be one of its
  /// own, which stands for uncommitted work. Empty where the base has all of it already.
  static std::optional<Change> onto(const Repository &own, const std::string &base,
                                    const std::string &tip, bool tipIsUncommitted);

  Tree at(size_t position) const { return {repository, range[position].id}; }
  Tree before() const { return at(0); }
  Tree merged() const { return at(range.size()); }
  /// "2 commits and your uncommitted work".
  std::string description() const;
  /// Puts the user's commits in the place of those that exist only here.
  void nameForPeople(Verdict &verdict) const;

  Repository repository;
  CommitRange range;
  std::vector<FileChange> files;
  /// `base` is where the change left the base's history. `head` is set if it had to be merged.
  Origin origin;
  /// It does not merge onto the base, and so stands on `origin.base`.
  bool conflicts = false;
  bool hasUncommitted = false;
  /// By commit of the range. There are several where all but the last conflict with the base.
  std::map<std::string, std::vector<CommitSummary>> originals;
};

} // namespace culprit
