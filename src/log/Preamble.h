#pragma once

#include "log/Block.h"

#include <array>

namespace culprit {

/// Remembers what stood just above an error that no banner or build tool announces.
class Preamble {
public:
  /// A line that belongs to no failure so far.
  void add(std::string_view line);
  /// What follows does not go on from these lines.
  void endParagraph() { count = 0; }
  /// Nor is it the output of the last command.
  void endCommand() { command.clear(); }
  /// Gives a block that begins with `first` the command and the lines that belong to it.
  void handTo(Block &block, std::string_view first);

private:
  std::array<std::string, 4> lines;
  size_t count = 0;
  std::string command;
};

} // namespace culprit
