#pragma once

#include "rules/Rules.h"

namespace culprit {

struct RunCommand {
  /// Without `not`, `env` and a folder: "opt", "%clang_cc1".
  std::string program;
  Strings arguments;
};

struct RunLine {
  /// The first and last line of the test that it covers.
  int line = 0;
  int lastLine = 0;
  std::string text;
};

/// What a lit test's text says about itself.
struct LitTest {
  std::string path;
  std::string text;
  std::vector<RunLine> runLines;
  /// The commands of every RUN line and DEFINE.
  std::vector<RunCommand> commands;
  std::string requirements;
  /// The update script that wrote its CHECK lines.
  std::string generatedBy;

  static LitTest parse(std::string path, std::string text);

  /// The back ends that its triples select, or else its folder or its `target triple`.
  std::vector<const Backend *> backends(const Rules &rules) const;
  /// Repository paths that it names through %S or %p.
  Strings namedFiles() const;
  /// Whether a RUN line uses an option that only a build with assertions has.
  bool needsAssertions() const;
};

std::vector<RunCommand> commandsOf(std::string_view runLine);
/// The value of an option in any of its spellings: -name=value, --name=value, -name value.
Strings optionValues(const RunCommand &command, std::string_view name);

} // namespace culprit
