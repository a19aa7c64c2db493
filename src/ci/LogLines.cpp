#include "ci/LogLines.h"

#include "text/Text.h"

namespace culprit {
namespace {

/// Buildbot cuts a longer line into pieces of this many characters, and does not mark them.
constexpr std::ptrdiff_t pieceLength = 4095;

bool isFullPiece(std::string_view line) {
  return std::ssize(line) >= pieceLength &&
         std::ranges::count_if(line, [](char c) { return (c & 0xC0) != 0x80; }) == pieceLength;
}

} // namespace

std::string LogLines::add(std::string_view content) {
  std::string text;
  for (std::string_view line : splitLines(content)) {
    const char stream = stdio && !line.empty() ? line[0] : 'o';
    line.remove_prefix(stdio && !line.empty() ? 1 : 0);
    // An empty line may stand between two pieces.
    if (open == stream && line.empty() && !skippedEmpty) {
      skippedEmpty = true;
      continue;
    }
    if (open != 0 && open != stream)
      text += '\n';
    // The header lists the worker's environment, which is nothing to keep.
    if (open != stream && stream == 'h' && line.starts_with("  ") && contains(line, "="))
      line = {};
    text += line;
    open = isFullPiece(line) ? stream : '\0';
    skippedEmpty = false;
    if (open == 0)
      text += '\n';
  }
  return text;
}

} // namespace culprit
