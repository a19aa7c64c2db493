#pragma once

// The order of builds that come from files. A file's time says nothing, as copying changes it.

#include "git/Repository.h"

#include <map>

namespace culprit {

/// What a file's name says of its place. Commit hashes in it say nothing.
struct NamedPlace {
  explicit NamedPlace(std::string_view name);

  /// The name's numbers, padded so that 9 comes before 10. The alphabet says nothing of time.
  std::string sortable;
  /// Less for an older file: -2 for build.log.2.
  int rotation = 0;
  /// The name without its numbers. Names of one shape belong to one series.
  std::string shape;
};

/// A number for each of the revisions that the checkout has, which is less for an ancestor.
std::map<std::string, size_t> ancestryRanks(const Repository &repository, const Strings &revisions);

} // namespace culprit
