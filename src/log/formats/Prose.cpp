// Errors that a person has put into a sentence, or whose line ends were lost or escaped.

#include "log/formats/Formats.h"

#include "log/Limits.h"
#include "text/Display.h"

namespace culprit {
namespace {

/// The error that the line has in Markdown's code span, in bold or in quotes.
std::string_view errorInSpan(std::string_view line) {
  static const Regex span(
      R"re((?:^|[ (:\x80-\xFF])(?:`+ ?(error: [^`]+)`+|`+((?:[^` ][^`]*?)?(?:error|ERROR): [^`]+)`+|)re"
      R"re(\*\*((?:[^* ][^*]*?)?(?:error|ERROR): .+?)\*\*|)re"
      R"re("((?:LLVM ERROR|fatal error|\S+:\d+: error): [^"]+)")(?:$|[ .,;:)]))re");
  static const Regex earlierError(
      R"(\d: (?:fatal )?(?:error|warning|note): |LLVM ERROR|Assertion )");
  const std::string_view inside = span.search(line).firstGroup();
  return inside.empty() || earlierError.matches(line.substr(0, inside.data() - line.data()))
             ? ""
             : inside;
}

/// JSON and Python's repr() write a whole output as one string.
std::string withoutEscapedLineEnds(const std::string &line) {
  static const Regex escaped(R"(\\n(?:Stack dump:|PLEASE submit| *#\d+ 0x|LLVM ERROR: |\d+\.\\t|)"
                             R"( *\^|\d+ errors? generated)|LLVM ERROR: .*\\n['"][,)}]*$)");
  static const Regex quote(R"(\\(['"]))");
  if (!escaped.matches(line))
    return line;
  return quote.replaceAll(replaceAll(replaceAll(line, "\\n", "\n"), "\\t", " "), "\\1");
}

/// A web page shows a stack dump that is in no code block as one paragraph.
std::string withLostLineEnds(const std::string &line) {
  static const Regex start(R"( (PLEASE submit a bug|Stack dump:|#\d+ 0x[0-9a-f]{8}|In function: |)"
                           R"(\d+\.\s+(?:Program arguments: |Running pass |While |<eof> )))");
  static const Regex afterAnother(R"((?:' failed\.|LLVM ERROR: |in backend: |Stack dump:|)"
                                  R"(#\d+ 0x[0-9a-f]{8}|Program arguments: ).* )"
                                  R"((?:PLEASE submit|Stack dump:|#\d+ 0x|In function: |\d+\.\s))");
  return afterAnother.matches(line) ? start.replaceAll(line, "\n\\1") : line;
}

} // namespace

bool onlyMentionsFailure(std::string_view line) {
  // lit, LLVM's printers and the JVM start lines with '#' too.
  static const Regex heading(R"(^#{1,4} [^ |.`-])");
  static const Regex ofTool(
      R"(^# (?:After |C +\[|RUN: |executed command|error: command|command |Machine code))");
  static const Regex sentence(
      R"(^[^:]*?(?:[A-Za-z]+,? ){2}[A-Za-z]+[:,]? \W?)"
      R"((?:LLVM ERROR|fatal error|Assertion|Cannot select|undefined ref))");
  const std::string_view inside = errorInSpan(line);
  constexpr size_t mostMarks = 8;
  return (heading.matches(line) && !ofTool.matches(line)) || sentence.matches(line) ||
         (!inside.empty() && line.size() > inside.size() + mostMarks);
}

void takeErrorsOutOfProse(Strings &lines) {
  static const Regex mayHoldError(R"(error|ERROR|Stack dump|Program arguments|#\d+ 0x|' failed)");
  static const Regex numberedSource(R"(^\d+ +\|)");
  Strings mended;
  for (size_t index = 0; index < lines.size(); ++index) {
    std::string &line = lines[index];
    if (!mayHoldError.matches(line) || numberedSource.matches(line) ||
        (index + 1 < lines.size() && lines[index + 1].starts_with('^'))) {
      mended.push_back(std::move(line));
      continue;
    }
    std::string text = withLostLineEnds(withoutEscapedLineEnds(line));
    if (const std::string_view inside = errorInSpan(line); !inside.empty() && text == line)
      text = inside;
    // A code span may also start on one line and end on another.
    else if (std::ranges::count(text, '`') == 1 && (text.starts_with('`') || text.ends_with('`')) &&
             !contains(text, "Assertion"))
      std::erase(text, '`');
    for (const std::string_view piece : splitLines(text))
      mended.emplace_back(trim(piece));
  }
  lines = std::move(mended);
}

std::optional<Failure> readBareError(const Strings &lines, const LogContext &context) {
  static const Regex error(
      R"(^(?:E +|[=!*]{2,3}>? )?(?:(?:[\w.+/-]+: )?(?:fatal )?(?:error|ERROR|Error)(?:\(\w+\))?: +(\S.*)|)"
      R"((?:\w+\.)*(\w+(?:Error|Exception): .+)))");
  const Evidence evidence = sortLines(lines, Block::Kind::Loose, context);
  const Match match = evidence.find(error);
  if (!match)
    return std::nullopt;
  Failure failure = {.message = shorten(match.firstGroup(), limits::fieldLength)};
  setKind(failure, FailureKind::ExitCode);
  failure.signature.add("message", stableShape(failure.message));
  return failure;
}

} // namespace culprit
