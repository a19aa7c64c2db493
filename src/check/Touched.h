#pragma once

#include "build/Manifest.h"
#include "build/UserBuild.h"
#include "check/Change.h"
#include "run/Check.h"

namespace culprit {

/// What a change reaches in a build.
struct Touched {
  /// The outputs to compile and link: those of the changed files themselves, and whatever depends
  /// on them that the user has built.
  Strings targets;
  /// The changed files that the build reads, and those that only another build would.
  Strings read;
  Strings unread;
  /// The changed files that are compiled, and a file that includes each changed header.
  Strings compiled;
  /// The Google Test programs whose sources are changed, and the others among `targets`.
  std::vector<Check> editedUnitTests;
  std::vector<Check> otherUnitTests;
};

/// `manifest` is of a build of the merged change, which is checked out in `checkout`. The user's
/// build says what includes a header.
Touched touchedBy(const Change &change, const Manifest &manifest, const fs::path &checkout,
                  const UserBuild &user, const fs::path &scratch, const Rules &rules);

/// Whether the user's build has every program behind one of the manifest's targets.
bool hasBuilt(const UserBuild &user, const Manifest &manifest, const std::string &target);

} // namespace culprit
