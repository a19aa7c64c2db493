#include "log/LostLineEnds.h"

#include "text/Regex.h"

namespace culprit {

Strings linesRunTogetherIn(std::string_view line) {
  static const Regex runTogether(
      R"(\[\d+/\d+\] \w+ing .* FAILED: |FAILED: \S+ .*\d: (?:fatal )?error: |)"
      R"(\(\d+ of \d+\) \*+ TEST '|' FAILED \*+ (?:Script|Exit Code):)");
  static const Regex start(
      R"( (FAILED: |\[\d+/\d+\] |ninja: build stopped|In file included from |\d+ errors? generated|)"
      R"(\S+:\d+:\d+: (?:(?:fatal )?error|warning|note): |\d+ \| |\^~*(?: |$)|\S*\bld(?:\.\w+)?: |)"
      R"(\*+ TEST '|Exit Code: |Command Output \(|(?:# |: ')?RUN: at line ))");
  static const Regex end(
      R"((' FAILED \*+|Command Output \(\w+\):|\n\^~*|string not found in input) +)");
  if (!runTogether.matches(line))
    return {};
  return split(end.replaceAll(start.replaceAll(line, "\n\\1"), "\\1\n"), "\n");
}

} // namespace culprit
