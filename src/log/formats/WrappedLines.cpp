// Mail programs and chat windows break long lines at a space.

#include "log/formats/Formats.h"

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
      R"(external symbol "[^"]*"?$)");
  static const Regex assertion(R"(\bAssertion(?:$| `))");
  static const Regex symbol(R"(error: (?:undefined|duplicate) symbol: (.*))");
  static const Regex place(R"((?::\d+|\bld\.lld|\)):$)");
  static const Regex error("^(?:(?:fatal )?error:|Assertion `)");
  // What follows a cut line starts a message of its own.
  static const Regex fresh(R"(^(?:FAILED: |Stack dump|PLEASE submit|collect2: |\S*/ld: |\^))");
  if (fresh.matches(next))
    return false;
  return midSentence.matches(line) || hasOpenBracket(symbol.search(line)[1]) ||
         (place.matches(line) && error.matches(next)) ||
         (assertion.matches(line) && !contains(line, "' failed"));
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
  }
  lines = std::move(joined);
}

} // namespace culprit
