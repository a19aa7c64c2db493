#include "log/TerminalWraps.h"

#include "text/Text.h"

namespace culprit {
namespace {

size_t widthOf(std::string_view line) {
  return std::ranges::count_if(line, [](char c) { return (c & 0xC0) != 0x80 && c != '\r'; });
}

/// Two full lines in a row that read like pieces of one, not like two rows of a table.
bool looksBroken(std::string_view first, std::string_view second) {
  constexpr size_t narrowest = 60;
  if (widthOf(first) < narrowest || widthOf(first) != widthOf(second))
    return false;
  const auto inWord = [](char c) { return isWordCharacter(c) || contains("/\\.-=", {&c, 1}); };
  size_t alike = 0;
  for (size_t column = 0; column < narrowest; ++column)
    alike += first[column] == second[column] ? 1 : 0;
  return alike < narrowest / 4 && first[0] != second[0] && inWord(trimRight(first).back()) &&
         inWord(second[0]) && !contains(second, "~~~");
}

} // namespace

std::string withoutTerminalWraps(std::string_view text) {
  const std::vector<std::string_view> lines = splitLines(text);
  const auto broken = std::ranges::adjacent_find(lines, [](auto first, auto second) {
    return !trim(first).empty() && looksBroken(first, second);
  });
  if (broken == lines.end())
    return std::string(text);
  const size_t width = widthOf(*broken);
  const auto full = std::ranges::count(lines, width, widthOf);
  // Nothing in the window was wider, but the reporter's own sentences may be.
  const auto wider = std::ranges::count_if(lines, [&](auto line) { return widthOf(line) > width; });
  if (full < 3 + 3 * wider)
    return std::string(text);
  std::string joined;
  for (const std::string_view line : lines)
    joined.append(line).append(widthOf(line) == width ? "" : "\n");
  if (!text.ends_with('\n') && joined.ends_with('\n'))
    joined.pop_back();
  return joined;
}

} // namespace culprit
