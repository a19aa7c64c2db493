#pragma once

#include "culprit/model/Failure.h"
#include "locate/Tree.h"

namespace culprit {

/// What a trial runs: a test, a build target, or only CMake.
struct Check {
  enum class Kind : std::uint8_t { LitTest, UnitTest, Build, Configure };

  Kind kind = Kind::LitTest;
  /// A lit test's path, the folder of a unit test's sources, or the file that does not compile.
  std::string path;
  /// A unit test's program, or the build output. Empty for "whatever builds by default".
  std::string target;
  /// The Google Test cases to run.
  std::string filter;
  /// Before the target, build the generated file that the recipe says is missing.
  bool generatesFirst = false;

  bool runsTest() const { return kind == Kind::LitTest || kind == Kind::UnitTest; }
  Strings identity() const {
    Strings parts = {std::to_string(static_cast<int>(kind)), path, target, filter};
    addOnce(parts, generatesFirst ? "generates first" : "");
    return parts;
  }
};

/// How to look for `failure` in `tree`, which may be null. Empty for a failure that names nothing
/// to run.
std::optional<Check> checkFor(const Failure &failure, const Tree *tree, const Rules &rules);

} // namespace culprit
