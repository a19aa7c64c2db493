#pragma once

#include <string>
#include <string_view>

namespace culprit {

/// Turns the lines that Buildbot stores back into what the command printed.
class LogLines {
public:
  /// In a stdio log, each line starts with a letter for its stream.
  explicit LogLines(bool stdio) : stdio(stdio) {}

  /// `content` is whole lines. The text for a line that may go on has no line end yet.
  std::string add(std::string_view content);

private:
  bool stdio;
  /// The stream of the unfinished line, or 0.
  char open = 0;
  bool skippedEmpty = false;
};

} // namespace culprit
