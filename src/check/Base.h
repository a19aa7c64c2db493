#pragma once

#include "git/Repository.h"

namespace culprit {

/// What a change is to be merged onto.
struct Base {
  std::string commit;
  /// As git users know it, such as "upstream/main".
  std::string name;
  /// For people; it follows the name and a comma.
  std::string why;
};

/// Where a branch's commits go next: its upstream, or the branch that is being pushed to.
struct Destination {
  Base base;
  /// Its name on the remote.
  std::string branch;
  /// It may be no more than the published copy of the change itself.
  bool mayBeCopy = false;
};

/// Empty where `revision` is no branch that has one.
std::optional<Destination> upstreamOf(const Repository &user, const std::string &revision);

/// The base of the commit `tip`. Empty where neither a remote nor a local branch offers one.
std::optional<Base> findBase(const Repository &user, const std::string &tip,
                             const std::optional<Destination> &destination);

} // namespace culprit
