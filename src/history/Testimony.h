#pragma once

#include "history/Episode.h"
#include "history/TestSources.h"

namespace culprit {

/// What one builder's builds say of one problem. Silence is not success: a build mends a failure
/// only if it ran what failed, and that passed.
struct Testimony {
  /// Oldest first. One that does not show the failure has run its tests, but perhaps not this one.
  std::vector<Witness> witnesses;
  /// Why the test has not counted since it last failed, or else why nothing shows that it has
  /// passed; and the first revision with that reason.
  std::string disabled;
  std::string doubt;
  std::string since;
  /// The first revision at which it has passed since then.
  std::optional<std::string> passedAt;
};

/// One problem on one builder. `builds` are oldest first, and `sightings` showed the problem.
struct Hearing {
  const StoredProblem &problem;
  Id builder;
  const SweptBuilder &bot;
  const std::vector<StoredBuild> &builds;
  const std::set<Id> &sightings;
};

Testimony testimonyOf(const Hearing &hearing, History &history, TestSources &sources,
                      const Precedes &precedes);

} // namespace culprit
