#pragma once

#include "build/BuildSite.h"
#include "build/Targets.h"
#include "culprit/model/Failure.h"
#include "locate/Tree.h"

namespace culprit {

/// What a check needs of a build.
struct Needs {
  /// The file or folder of the tree that the check is about, and the build output.
  std::string path;
  std::string output;
  /// It runs what is built. Otherwise the build itself is what it judges.
  bool runsTools = true;
  /// Before the targets, build the generated file that the recipe says is missing.
  bool generatesFirst = false;
  /// The lit tests, whose files have to be checked out.
  std::vector<LitTest> tests;
  /// Programs that only some projects build.
  Strings programs;
  /// Empty where it may need any.
  std::vector<const Backend *> backends;
  /// Chooses among a configured build's targets. With `everything`, it is all that the test's suite
  /// could need. Empty where this commit does not have what is to be run.
  std::function<std::optional<Strings>(const TargetExists &, const BuildSite &, bool everything)>
      targets;
};

} // namespace culprit
