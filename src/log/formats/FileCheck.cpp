// FileCheck's diagnostics.

#include "log/formats/Formats.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The source line below a diagnostic. Its caret shows that the log did not cut it.
std::optional<std::string> quotedBelow(const Strings &lines, size_t index) {
  // The line may be empty, and pasting adds empty lines or loses them.
  std::string quoted;
  for (size_t next = index + 1; next < std::min(lines.size(), index + 5); ++next) {
    if (lines[next].starts_with('^') && lines[next].find_first_not_of("^~") == std::string::npos)
      return quoted;
    if (!quoted.empty() && !lines[next].empty())
      break;
    quoted += lines[next];
  }
  return std::nullopt;
}

/// The same, where a paste has lost the caret or ends before it. It may be cut, so it is only
/// shown.
std::string shownBelow(const Strings &lines, size_t index) {
  if (const auto quoted = quotedBelow(lines, index))
    return *quoted;
  const bool follows = index + 1 < lines.size() && !lines[index + 1].starts_with("...") &&
                       !contains(lines[index + 1], ": note: ") &&
                       !contains(lines[index + 1], ": error: ");
  return follows ? lines[index + 1] : "";
}

/// A CHECK line without its comment marker and directive.
std::string_view checkPatternOf(std::string_view line) {
  static const Regex directive(R"(^.*?[\w}]:\s*)");
  return line.substr(directive.search(line)[0].size());
}

/// A line of FileCheck's input that one of its notes points at.
struct Noted {
  int line = 0;
  int column = 0;
  std::string text;
};

/// A CHECK-NEXT or CHECK-SAME can match in one line only. FileCheck's "possible intended match" is
/// merely the most similar line, which in assembly is usually a later instruction.
std::string lineThatHadToMatch(const Evidence &evidence, const Noted &scanned, const Noted &guess,
                               bool sameLine) {
  // Old versions of FileCheck skip the line end before they say where they scan from.
  if (sameLine || (evidence.dumped.empty() && scanned.column == 1 && !scanned.text.empty()))
    return scanned.text;
  for (size_t index = 0; index < evidence.dumped.size(); ++index)
    if (evidence.dumpedNumbers[index] - 1 == scanned.line)
      return evidence.dumped[index];
  return guess.line - 1 == scanned.line ? guess.text : "";
}

void readNotes(const Evidence &evidence, size_t first, Failure &failure) {
  static const Regex note(
      R"(:(\d+):(\d+): note: (scanning from here|possible intended match|)"
      R"(found here|'next' match was here|non-matching line|previous match ended))");
  static const Regex tiedToLine(R"(-(NEXT|EMPTY|SAME)(?:\{\w+\})?: expected string not found)");
  const Strings &lines = evidence.output;
  Noted scanned;
  Noted guess;
  for (size_t index = first; index < lines.size() && !contains(lines[index], ": error: ");
       ++index) {
    const Match match = note.search(lines[index]);
    if (!match)
      continue;
    const std::string text = shownBelow(lines, index);
    const bool previous = match[3].starts_with("scanning") || match[3].starts_with("previous");
    const bool atStart = match.number(1) == 1 && match.number(2) == 1;
    // The same CHECK text may stand in many functions; the match before it tells them apart.
    if (previous && !atStart)
      failure.signature.add("after", stableShape(quotedBelow(lines, index).value_or("")));
    if (!previous || atStart)
      failure.actual = text;
    (previous ? scanned : guess) = Noted{match.number(1), match.number(2), text};
  }
  if (const Match directive = tiedToLine.search(failure.message); directive && scanned.line > 0)
    failure.actual = lineThatHadToMatch(evidence, scanned, guess, directive[1] == "SAME");
}

/// FileCheck has many wordings for a directive that it cannot parse, but always quotes it. Other
/// tools may point at a comment too, and then FileCheck gets no input or was never run.
bool refusesDirective(const Evidence &evidence, size_t index) {
  static const Regex directive(R"(^(?:(?:;|//|#|!|@|--)+ *[A-Z]|CHECK)[\w-]*(?:\{\w+\})?:)");
  static const Regex noInput("error: '.*' is empty");
  return evidence.kind != Block::Kind::Edge &&
         (evidence.command.empty() || contains(toLower(evidence.command), "filecheck")) &&
         directive.matches(quotedBelow(evidence.output, index).value_or("")) &&
         !evidence.find(noInput);
}

bool readMismatch(const Evidence &evidence, Failure &failure) {
  static const Regex mismatch(
      R"(^(.*?):(\d+):\d+: error: (?:([\w-]+(?:\{\w+\})?): )?(?:((?:expected|excluded) string (?:not )?found in input|)"
      R"(is (?:not )?on the (?:same )?line .*|undefined variable.*|unable to substitute.*)|(.*)))");
  static const Regex count(R"( \(\d+ out of \d+\))");
  const Strings &lines = evidence.output;
  for (size_t index = 0; index < lines.size(); ++index) {
    const Match match = mismatch.search(lines[index]);
    if (!match || (match[4].empty() && !refusesDirective(evidence, index)))
      continue;
    if (match[1] != "command line") {
      failure.file = bestPath(match[1], evidence.context);
      failure.line = match.number(2);
    }
    failure.message = lines[index].substr(lines[index].find(": error: ") + 9);
    failure.expected = shownBelow(lines, index);
    const std::string problem = fmt::format("{} {}{}", match[3], match[4], match[5]);
    failure.signature.add("problem", stableText(count.replaceAll(problem, "")));
    failure.signature.add("check",
                          stableText(checkPatternOf(quotedBelow(lines, index).value_or(""))));
    readNotes(evidence, index + 1, failure);
    if (failure.test.empty() && !contains(failure.file, "/Inputs/"))
      failure.test = testNameOf(failure.file, evidence.context.rules);
    return true;
  }
  return false;
}

bool readRefusal(const Evidence &evidence, Failure &failure) {
  static const Regex refusal(R"(^(?:FileCheck )?error: ('.*' is empty|no check strings found.*|)"
                             R"(supplied (?:check|comment) prefix.*))");
  static const Regex toolError(
      R"(\berror: |command not found|Unknown command line arg|^\S+: unknown )");
  const Match match = evidence.find(refusal);
  if (!match)
    return false;
  const bool empty = match[1].ends_with("is empty");
  // FileCheck got nothing because the tool before it failed: that is the failure.
  const bool toolFailed =
      std::ranges::any_of(evidence.failedPrograms,
                          [](const std::string &name) { return toLower(name) != "filecheck"; }) ||
      std::ranges::any_of(evidence.output, [](const std::string &line) {
        return toolError.matches(line) && !refusal.matches(line);
      });
  if (empty && toolFailed)
    return false;
  failure.message = match[1];
  failure.signature.add("problem", stableText(match[1]));
  return true;
}

/// The end of a long output shows only notes or the dump, whose marks name the CHECK line by its
/// number.
bool readDumpAlone(const Evidence &evidence, Failure &failure) {
  static const Regex mark(R"(^\w+:(\d+).*?error: (.*))");
  static const Regex checkFile(R"(^Check file: (.*))");
  static const Regex note(R"(\d: note: (?:scanning from here|possible intended match here))");
  const Match match = mark.search(evidence.dumpedError);
  const Match named = evidence.find(checkFile);
  if (evidence.kind != Block::Kind::Loose || (!match && !named && !evidence.find(note)))
    return false;
  // The last line may end within the name.
  if (named && evidence.output.back() != named[0])
    failure.file = bestPath(named[1], evidence.context);
  if (failure.test.empty() && !contains(failure.file, "/Inputs/") &&
      !contains(failure.file, "/Output/"))
    failure.test = testNameOf(failure.file, evidence.context.rules);
  failure.line = match.number(1);
  failure.message =
      !match ? "FileCheck failed, and the log does not show at which CHECK line"
             : fmt::format("{}, for the CHECK line at line {} of the test", match[2], match[1]);
  return true;
}

bool readFileCheck(const Evidence &evidence, Failure &failure) {
  const bool onlyDump = !readMismatch(evidence, failure) && !readRefusal(evidence, failure);
  if (onlyDump && !readDumpAlone(evidence, failure))
    return false;
  setKind(failure, FailureKind::FileCheck);
  // With the start cut off, the crash that emptied the input may be out of sight.
  if ((onlyDump || failure.message.ends_with("is empty")) && evidence.runLine == 0 &&
      evidence.exitCode.empty())
    failure.signature = {};
  return true;
}

} // namespace

const Format fileCheckFormat = {"error: |Check file: |note: (?:scanning from|possible intended)",
                                readFileCheck};

} // namespace culprit
