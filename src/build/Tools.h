#pragma once

#include "build/Builder.h"

namespace culprit {

/// What one source state's build made, and what it could have made.
struct Tools {
  /// The targets that were built.
  Strings built;
  /// Every target of that state but its object files.
  std::set<std::string> targets;
  /// The files that Ninja could have made, and was not asked for. The build folder may hold them
  /// from another state.
  std::set<std::string> unbuilt;
  /// Those of them that are programs.
  Strings unbuiltPrograms;
  /// The programs that were built, by file name.
  std::map<std::string, std::string> programs;
  /// What the whole suite would add to the build, where that was asked and is known. It is not
  /// kept.
  std::optional<Strings> unbuiltOfSuite;
};

/// Targets beyond those that a test's RUN lines name.
struct MoreTargets {
  Strings named;
  bool wholeSuite = false;
  /// Only find out what the whole suite would add.
  bool listsSuite = false;
};

/// The targets to build in the checkout of `site`. Empty where it does not have what is to be run.
std::optional<Strings> targetsOf(const Needs &check, const BuildSite &site, const Recipe &recipe,
                                 const TargetExists &exists, const MoreTargets &more);

struct Build {
  /// Passed means that the test can be run. For a check that only builds, it is the answer.
  RunResult result;
  Tools tools;
  /// Whether any command really ran.
  bool didWork = false;
};

/// Configures and builds what `check` needs. `commit` is checked out, and was made from `base`.
Build buildFor(const Needs &check, const BuildSite &site, const Recipe &recipe, const Rules &rules,
               const MoreTargets &more, const Tree &checkout, const std::string &base);

} // namespace culprit
