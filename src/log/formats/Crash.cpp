// Assertions, fatal errors, the machine verifier and fatal signals.

#include "log/formats/Formats.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool readAssertion(const std::string &line, const Evidence &evidence, Failure &failure) {
  const Rules &rules = evidence.context.rules;
  if (!rules.anyLastWords || !rules.anyLastWords->matches(line) ||
      std::ranges::none_of(rules.assertions, [&](const Wording &wording) {
        return readWording(wording, line, evidence, failure);
      }))
    return false;
  // Preprocessors differ in the spaces that they keep.
  failure.signature.add("message", replaceAll(stableText(failure.message), " ", ""));
  failure.message = fmt::format("Assertion `{}' failed", failure.message);
  return true;
}

/// glibc's assertion, where the text stops within its condition.
bool readCutAssertion(const std::string &line, const LogContext &context, Failure &failure) {
  if (!contains(line, ": Assertion `"))
    return false;
  static const Regex start(R"(([^\s`]+\.\w+):(\d+): .*: Assertion `([^']*?)(?:\.\.\.|'.*)?$)");
  const Match match = start.search(line);
  if (!match)
    return false;
  failure.file = bestPath(match[1], context);
  failure.line = match.number(2);
  failure.message = fmt::format("Assertion `{}...' failed", match[3]);
  failure.signature.add("message", replaceAll(stableText(match[3]), " ", "") +
                                       std::string(Signature::cutMark));
  return true;
}

bool readAbort(const Strings &lines, const Evidence &evidence, Failure &failure) {
  const Rules &rules = evidence.context.rules;
  for (size_t index = 0; index < lines.size(); ++index) {
    const std::string &line = lines[index];
    if (!rules.anyLastWords || !rules.anyLastWords->matches(line) || quotesSource(lines, index))
      continue;
    for (const Wording &wording : rules.aborts) {
      if (!readWording(wording, line, evidence, failure))
        continue;
      const std::string shape = stableShape(failure.message);
      failure.signature.add("message", wording.name.empty() ? shape : wording.name);
      failure.signature.add("symptom", wording.name.empty() ? "" : shape);
      return true;
    }
  }
  return false;
}

bool readFatalError(const Strings &lines, size_t index, const LogContext &context,
                    Failure &failure) {
  static const Regex unreachable(R"(UNREACHABLE executed(?: at (.*?):(\d+)(?:$|\W)|!))");
  static const Regex fatal(
      R"(\*\*\* (Bad machine code: .*) \*\*\*|(?:LLVM (?:ERROR|[Ee]rror)|error in backend): (.*)|)"
      R"(^(terminate called .*|Cannot select: .*))");
  if (const Match match = unreachable.search(lines[index])) {
    failure.file = bestPath(match[1], context);
    failure.line = match.number(2);
    const bool explained = index > 0 && !lines[index - 1].empty() && lines[index - 1][0] != '[' &&
                           !lines[index - 1].starts_with("$ ");
    failure.message = "UNREACHABLE executed" + (explained ? ": " + lines[index - 1] : "");
    failure.signature.add("message", "UNREACHABLE");
    failure.signature.add("file", baseName(failure.file));
    failure.signature.add("reason", explained ? stableShape(lines[index - 1]) : "");
    return true;
  }
  const Match match = fatal.search(lines[index]);
  if (match) {
    failure.message = match.firstGroup();
    failure.signature.add("message", stableShape(failure.message));
    if (index + 1 < lines.size() && lines[index + 1].starts_with("what():"))
      failure.message += ": " + std::string(trim(std::string_view(lines[index + 1]).substr(7)));
    // Flang says why in the line above.
    if (failure.message == "aborting" && index > 0 && contains(lines[index - 1], "error: "))
      failure.message += " after the " + lines[index - 1];
  }
  return static_cast<bool>(match);
}

/// The first assertion or fatal error. People often quote it in short before they paste all of it.
void readMessage(const Strings &lines, const Evidence &evidence, Failure &failure) {
  size_t index = 0;
  while (index < lines.size() && !readAssertion(lines[index], evidence, failure) &&
         !readCutAssertion(lines[index], evidence.context, failure) &&
         !readFatalError(lines, index, evidence.context, failure))
    ++index;
  while (++index < lines.size() && failure.file.empty()) {
    if (Failure again; readAssertion(lines[index], evidence, again) &&
                       again.signature.compatibleWith(failure.signature)) {
      failure.file = again.file;
      failure.line = again.line;
    }
  }
}

/// The pass whose result a verifier refused. The stack dump names only the verifier.
std::string verifiedPass(const Strings &lines) {
  static const Regex banner(R"re(^# After (.+)|function found after pass "?([^",]+))re");
  std::string pass;
  bool refused = false;
  for (const std::string &line : lines) {
    if (const Match match = banner.search(line); match && (!refused || pass.empty()))
      pass = match.firstGroup();
    refused |= contains(line, "Bad machine code") || contains(line, "function found after pass");
  }
  return refused ? pass : "";
}

void readPass(const Strings &lines, Failure &failure) {
  static const Regex runningPass(
      R"re(^(?:\d+\.\s*)?(?:Running pass|While running pass #\d+ \w+) ['"](.*?)['"](?: on\b|\.?$))re");
  for (const std::string &line : lines)
    if (const Match match = runningPass.search(line))
      failure.pass = match[1];
  // A cut stack dump ends in a pass manager, and a pipeline's spelling depends on its options.
  if (!contains(failure.pass, "Pass Manager") && !contains(failure.pass, "("))
    failure.signature.add("pass", failure.pass.substr(0, failure.pass.find('<')));
  if (const std::string verified = verifiedPass(lines); !verified.empty()) {
    failure.pass = verified;
    failure.signature.add("after", stableText(verified));
  }
}

bool readCrash(const Evidence &evidence, Failure &failure) {
  static const Regex expectsCrash(R"(\bnot(?:\.exe)?['"]? ['"]?--crash)");
  static const Regex deathTest("^Death test: ");
  // Where the test wants a crash, the one in its output is not what failed.
  const bool mayBeExpected =
      evidence.exitCode == "1" && expectsCrash.matches(join(evidence.candidates, " "));
  if (expectsCrash.matches(evidence.command) || mayBeExpected || evidence.find(deathTest))
    return false;
  const Strings lines = linesThatMayShowCrash(evidence);
  readMessage(lines, evidence, failure);
  const bool explained = !failure.message.empty();
  if (!explained) {
    const std::string death = deathOf(evidence, lines);
    const bool wanted = death.empty() && evidence.expectsFailure();
    if (wanted || !readAbort(lines, evidence, failure))
      failure.message = death;
  }
  if (failure.message.empty())
    return false;

  setKind(failure, FailureKind::Crash);
  readPass(lines, failure);
  const std::string innermost = readStack(lines, evidence.context, failure);
  if (!innermost.empty() && !failure.pass.empty())
    failure.signature.add("stack", topOfStack(failure));
  if (!explained) {
    failure.signature.add("frame", innermost);
    // LLVM's own message comes before the stack dump, so here there certainly was none.
    if (!failure.frames.empty() && (evidence.runLine > 0 || evidence.kind != Block::Kind::Loose))
      failure.signature.add("silent", "yes");
  } else {
    failure.signature.add("silent", "no");
  }
  failure.unitTest = runningCase(evidence);
  return true;
}

} // namespace

std::string failedMlirPass(const Strings &lines) {
  static const Regex note(R"(Pipeline failed while executing \[(?:[^\]]*, )?`([^`]+)` on )");
  for (const std::string &line : lines)
    if (const Match match = note.search(line))
      return match.str(1);
  return "";
}

const Format crashFormat = {
    // Messages, then deaths, then frames.
    R"(Assertion [`'"f]|: Assertion$|^# After |UNREACHABLE executed|LLVM (?:ERROR|Error): |)"
    R"(Bad machine code|error in backend: |terminate called |Stack dump|Program arguments: |PLEASE ATTACH THE|)"
    R"((?:PLEASE|Please) submit a bug|died with <Signals|[Ss]egmentation fault|Segfault enc|)"
    R"(SIG(?:SEGV|ABRT|ILL|BUS|FPE)|EXC_(?:BAD_|CRASH)|_ACCESS_VIOLATION|Exception Code: |)"
    R"([Ss]ignal:? \(?(?:11|6|4)\b|\(core dumped\)|Abort trap|Program crashed: |)"
    R"((?:code|status|returned):? (?:13[249]|-11|-6|32212\d+|-10737\d+|0x[cC]0)|terminated unexp|)"
    R"(^Cannot select: |^(?:\d+\.\s*)?Running pass ['"]|^\d+\.\s+(?:<eof> parser|While )|^Signalled |)"
    R"((?:^zsh:|^\[\d+\] [ +\d]*) (?:abort|bus error|illegal hardware|trace trap)|^Aborted \(|)"
    R"(librustc_\S*\(|^\d+ +swift(?:-frontend)? +0x|: 0x[0-9a-f]+ in .*\(zig\)$|)"
    R"(^(?:Illegal instruction|Bus error|Trace/|Floating point exc)|\]: segfault at | bytes?\(s\)|^#\d+ pc |)"
    R"(#\d+(?:\]\(\S+)? +0x[0-9a-f]{8}|frame #\d|_ZNK?(?:4llvm|5clang|4mlir|3lld)|\(unknown line\)|)"
    R"(libLLVM\S*(?:\(| +0x|\+0x)|(?:^#?\d+[: ].*|!)(?:llvm|clang|mlir)::|== +at 0x)",
    readCrash};

} // namespace culprit
