// Mail programs and chat windows break long lines at a space.

#include "log/formats/Formats.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool hasOpenBracket(std::string_view text) {
  return std::ranges::count(text, '(') > std::ranges::count(text, ')') ||
         (std::ranges::count(text, '<') > std::ranges::count(text, '>') &&
          !contains(text, "operator<"));
}

/// Only a line that no tool would end like this is taken to go on.
bool goesOn(std::string_view line, std::string_view next) {
  static const Regex midSentence(
      R"((?:(?:^|: )(?:undefined(?: reference(?: to)?(?: symbol)?)?|multiple(?: definition(?: of)?)?|)"
      R"(in(?: function)?)|error: (?:undefined|duplicate)(?: symbol:)?|)"
      R"(unresolved(?: external(?: symbol)?)?|(?:\d|\bld\.lld|mold): (?:fatal )?error:)$|)"
      R"((?:reference to|definition of|in function) (?:symbol )?(?:[`']|\xE2\x80\x98)[^'\x99]*$|)"
      R"(external symbol "[^"]*"?$|panicked at \S+:$)");
  static const Regex assertion(R"(\bAssertion(?:$| `))");
  static const Regex assertionEnd(R"((?:['`]|\x99) failed)");
  static const Regex symbol(R"(error: (?:undefined|duplicate) symbol: (.*))");
  static const Regex place(R"((?::\d+|\bld\.lld|\)):$)");
  static const Regex error("^(?:(?:fatal )?error:|Assertion `)");
  // What follows a cut line starts a message of its own.
  static const Regex fresh(R"(^(?:FAILED: |Stack dump|PLEASE submit|collect2: |\S*/ld: |\^))");
  if (fresh.matches(next))
    return false;
  return midSentence.matches(line) || hasOpenBracket(symbol.search(line)[1]) ||
         (place.matches(line) && error.matches(next)) ||
         (assertion.matches(line) && !assertionEnd.matches(line));
}

/// An assertion starts with its place, however many lines the function's name then takes.
void rejoinPlaceOfAssertion(Strings &lines) {
  static const Regex place(R"(\.\w+:\d+:(?: |$))");
  static const Regex whole(R"(Assertion|\b(?:error|warning|note): )");
  constexpr size_t mostAbove = 4;
  if (!contains(lines.back(), "Assertion `") || place.matches(lines.back()))
    return;
  for (size_t above = 1; above <= mostAbove && above < lines.size(); ++above) {
    const auto start = lines.end() - 1 - static_cast<std::ptrdiff_t>(above);
    if (start->empty() || whole.matches(*start))
      return;
    if (place.matches(*start)) {
      *start = join(Strings(start, lines.end()), " ");
      lines.erase(start + 1, lines.end());
      return;
    }
  }
}

/// The C library of Windows gives each part of an assertion a line, in a dialog or under MinGW.
void rejoinDialogOfAssertion(Strings &lines) {
  static const Regex dialog(R"(File: (\S.*?),?\s+Line:? (\d+)\s+Expression: (.*)$)");
  constexpr size_t mostLines = 5;
  if (!lines.back().starts_with("Expression: "))
    return;
  const auto start = lines.end() - static_cast<std::ptrdiff_t>(std::min(lines.size(), mostLines));
  const std::string text = join(Strings(start, lines.end()), "\n");
  if (const Match match = dialog.search(text))
    lines.back() =
        fmt::format("Assertion failed: {}, file {}, line {}", match[3], match[1], match[2]);
}

} // namespace

void rejoinWrappedLines(Strings &lines) {
  static const Regex mayBeWrapped("undefined|multiple|duplicate|unresolved|external|reference to|"
                                  "definition of|in function|: in$|Assertion|:$");
  constexpr int mostPieces = 8;
  Strings joined;
  int pieces = 0;
  for (std::string &line : lines) {
    if (!joined.empty() && !line.empty() && pieces < mostPieces &&
        mayBeWrapped.matches(joined.back()) && goesOn(joined.back(), line)) {
      joined.back().append(" ").append(line);
      ++pieces;
    } else {
      joined.push_back(std::move(line));
      pieces = 1;
    }
    rejoinPlaceOfAssertion(joined);
    rejoinDialogOfAssertion(joined);
  }
  lines = std::move(joined);
}

} // namespace culprit
