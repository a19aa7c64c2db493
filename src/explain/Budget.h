#pragma once

#include "explain/Explain.h"

namespace culprit {

/// What some work after the verdict may still spend. It goes by estimates, so that it never begins
/// a build of hours.
class Budget {
public:
  Budget(const Blame &blame, double seconds) : blame(blame), left(seconds) {}
  /// For the builds that settle a cause.
  static Budget forCause(const Blame &blame);

  /// Takes the trial's estimate from what is left, if that is enough.
  bool affords(const Trial &trial);

  bool ranOut = false;

private:
  double secondsFor(const Trial &trial) const;

  const Blame &blame;
  double left;
};

/// Whether there is time to build the failing side again, in another configuration.
bool affordsRebuild(const Blame &blame);

/// Whether there is time to build all that the failing test did not need.
bool affordsWholeBuild(const Blame &blame);

} // namespace culprit
