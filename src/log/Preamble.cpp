#include "log/Preamble.h"

#include "log/Invocation.h"
#include "log/Limits.h"

namespace culprit {

void Preamble::add(std::string_view line) {
  if (line.size() > limits::fieldLength) {
    endParagraph();
  } else if (const std::string_view typed = typedCommand(line); !typed.empty()) {
    command = typed;
    endParagraph();
  } else {
    lines.at(count++ % lines.size()) = line;
  }
}

void Preamble::handTo(Block &block, std::string_view first) {
  block.command = command;
  // A wrapped assertion has its place above it, and llvm_unreachable its reason.
  if (contains(first, "Assertion") || first.starts_with("UNREACHABLE"))
    for (size_t index = count - std::min(count, lines.size()); index < count; ++index)
      block.add(lines.at(index % lines.size()));
  endParagraph();
}

} // namespace culprit
