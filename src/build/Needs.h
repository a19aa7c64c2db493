#pragma once

#include "build/BuildSite.h"
#include "locate/LitTest.h"
#include "locate/Tree.h"

namespace culprit {

/// Whether the build has a target of this name.
using TargetExists = std::function<bool(const std::string &)>;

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

class ConfiguredSuites;

/// The targets that a lit test needs: its RUN lines' tools, and those its suite cannot start
/// without. With `everything`, or where a line cannot be read, all that the suite could need.
/// `configured` is null where there is no build to ask.
Strings targetsFor(const LitTest &test, const Rules &rules, const TargetExists &exists,
                   bool everything = false, ConfiguredSuites *configured = nullptr);
/// The target for a failed build output. Where this commit has no such output, it is the library
/// that owned it, or else "all".
std::string targetFor(const std::string &output, const TargetExists &exists);

} // namespace culprit
