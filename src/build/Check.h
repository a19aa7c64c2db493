#pragma once

#include "culprit/model/Failure.h"
#include "locate/LitTest.h"
#include "locate/Tree.h"

namespace culprit {

/// What a trial runs: a test, a build target, only CMake, or a command of the user's.
struct Check {
  enum class Kind : std::uint8_t { LitTest, UnitTest, Build, Configure, Command };

  Kind kind = Kind::LitTest;
  /// A lit test's path, the folder of a unit test's sources, or the file that does not compile.
  std::string path;
  /// A unit test's program, or the build output. Empty for "whatever builds by default".
  std::string target;
  /// The Google Test cases to run.
  std::string filter;
  /// Before the target, build the generated file that the recipe says is missing.
  bool generatesFirst = false;

  /// A shell command, and the folder in which it runs.
  std::string command;
  std::string directory;

  bool runsTest() const { return kind != Kind::Build && kind != Kind::Configure; }
  /// The command, and the scripts that it names, as if they were a test's RUN lines.
  LitTest asLitTest() const;
  Strings identity() const {
    Strings parts = {std::to_string(static_cast<int>(kind)), path, target, filter};
    addOnce(parts, generatesFirst ? "generates first" : "");
    addOnce(parts, command);
    addOnce(parts, directory);
    return parts;
  }
};

/// For --run, in the current folder.
Check checkForCommand(const std::string &command);

/// How to look for `failure` in `tree`, which may be null. Empty for a failure that names nothing
/// to run.
std::optional<Check> checkFor(const Failure &failure, const Tree *tree, const Rules &rules);

} // namespace culprit
