#pragma once

#include "build/Recipe.h"
#include "triage/Context.h"

namespace culprit {

/// Finds what in the cache of a folder that was lent to `probe` only repeats a default.
struct LentDefaults {
  const Context &context;
  const BuildOptions &options;
  /// The bad end of git's bisection, or else HEAD.
  const Tree &reference;
  std::vector<Needs> checks;

  /// The entries of the folder's cache to leave to these commits. Nothing where the cache can serve
  /// them as it is, and so no entry that it lacks needs to be kept out of it either.
  std::optional<Strings> of(const fs::path &build, const Strings &commits) const;
};

} // namespace culprit
