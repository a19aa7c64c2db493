#pragma once

#include "text/Text.h"

#include <deque>

namespace culprit {

/// The lines that belong to one failure.
class Block {
public:
  enum class Kind : std::uint8_t {
    /// A failed lit test's output.
    Test,
    /// A failed build command's output.
    Edge,
    /// Errors with nothing around them that says whose they are.
    Loose,
    /// The traceback with which lit refused a configuration file.
    LitTraceback
  };

  explicit Block(Kind kind, std::string name = "") : kind(kind), name(std::move(name)) {}

  void add(std::string_view line);
  /// Empties the block. Lines dropped for its size are missing from the middle.
  Strings takeLines();
  size_t size() const { return head.size() + tail.size(); }
  bool droppedLines() const { return dropped; }

  Kind kind;
  /// The test, or the build output. Loose errors have one where make names it after them.
  std::string name;
  /// lit's result code, where the log gives it.
  std::string code;
  std::string note;
  /// What a person typed above loose errors.
  std::string command;
  /// It is a heading or a sentence that names a failure.
  bool mention = false;
  /// Its end was seen.
  bool complete = false;
  /// Its last line has no line end, and may be cut short.
  bool endsMidLine = false;

private:
  Strings head;
  std::deque<std::string> tail;
  size_t headBytes = 0;
  size_t tailBytes = 0;
  bool dropped = false;
};

} // namespace culprit
