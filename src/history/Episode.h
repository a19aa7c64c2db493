#pragma once

#include "history/History.h"

#include <functional>

namespace culprit {

/// Whether the first revision is known to be a strict ancestor of the second.
using Precedes = std::function<bool(const std::string &, const std::string &)>;

/// A build that says something about a problem: it showed it, or would have.
struct Witness {
  const StoredBuild *build;
  bool shows;
};

/// What one builder's builds say of a problem.
struct Episode {
  /// The latest run of builds that showed it.
  BotHit hit;
  /// The first of those to be recorded.
  Id firstRecorded = 0;
  std::int64_t firstSeen = 0;
  std::int64_t lastSeen = 0;
  /// A build before that run showed it too.
  bool recurs = false;
  /// It comes and goes with no commit to blame, and was last seen recently.
  bool flaky = false;
  // Of the builds that `flaky` was judged on.
  int failing = 0;
  int witnesses = 0;
};

/// `witnesses` are oldest first. Empty where none shows the problem.
std::optional<Episode> episodeOf(const std::vector<Witness> &witnesses, const Precedes &precedes);

/// The narrowest range, as its older and newer end, that lies within all the ranges that overlap
/// the earliest. An older end may be empty.
std::pair<std::string, std::string>
intersect(const std::vector<std::pair<std::string, std::string>> &ranges, const Precedes &precedes);

/// What all the red builders have and no green one has, in words. `backends` are those that the
/// failure involves. Empty where no green builder can be compared.
Strings sharedTraits(const std::vector<const SweptBuilder *> &red,
                     const std::vector<const SweptBuilder *> &green, const Strings &backends);

} // namespace culprit
