// Assertions, fatal errors, the machine verifier and fatal signals.

#include "log/formats/Formats.h"

#include <fmt/format.h>

#include <array>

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
  static const Regex unreachable(R"(UNREACHABLE executed(?: at (.*):(\d+))?!)");
  static const Regex fatal(
      R"(\*\*\* (Bad machine code: .*) \*\*\*|(?:LLVM ERROR|error in backend): (.*)|)"
      R"(^(terminate called .*))");
  if (const Match match = unreachable.search(lines[index])) {
    failure.file = bestPath(match[1], context);
    failure.line = match.number(2);
    const bool explained = index > 0 && !lines[index - 1].empty() && lines[index - 1][0] != '[';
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
  }
  return static_cast<bool>(match);
}

/// A script that exits with its child's status turns signal 11 into -11, and so into 245.
std::string signalName(std::string_view status, bool throughScript) {
  constexpr std::array<std::pair<int, const char *>, 6> signals = {{{4, "SIGILL"},
                                                                    {5, "SIGTRAP"},
                                                                    {6, "SIGABRT"},
                                                                    {7, "SIGBUS"},
                                                                    {8, "SIGFPE"},
                                                                    {11, "SIGSEGV"}}};
  const std::int64_t number = toNumber(status);
  for (const auto &[signal, name] : signals)
    if (number == -signal || number == 128 + signal || (throughScript && number == 256 - signal))
      return name;
  // Windows reports an exception as 0xC0000005, in hex or in either kind of decimal.
  constexpr std::int64_t firstException = 0x80000000;
  const bool exception = toLower(status).starts_with("0xc0") || status.starts_with("0x8000") ||
                         (number >= firstException && number < 0xD0000000LL) ||
                         number < -0x30000000;
  return exception ? fmt::format("exception {}", status) : "";
}

/// What says that a process died, where no message says why.
std::string deathOf(const Evidence &evidence, const Strings &lines) {
  static const Regex death(
      R"((?:^|\d |error: |to execute command: )(Segmentation fault|Aborted|Illegal instruction|Bus error|Abort trap|)"
      R"(Trace/breakpoint trap|Floating point exception)\b|^(Exception Code: \w+))");
  static const Regex childDied(
      R"(died with <Signals\.SIG\w+: (\d+)>|non-zero exit status (-?\d+))");
  static const Regex script(R"(\.py\b|python)");
  static const Regex dump("^(?:Stack dump|PLEASE submit a bug report)");
  Strings statuses = evidence.statuses;
  statuses.push_back(evidence.exitCode);
  for (const std::string &line : lines)
    if (const Match match = childDied.search(line))
      statuses.push_back(match[1].empty() ? match.str(2) : "-" + match.str(1));
  const bool throughScript = evidence.command.empty() || script.matches(evidence.command);
  for (const std::string &status : statuses)
    if (const std::string name = signalName(status, throughScript); !name.empty())
      return "killed by " + name;
  bool dumped = false;
  for (const std::string &line : lines) {
    if (const Match match = death.search(line); match && !contains(line, "compiler error"))
      return std::string(match.firstGroup());
    dumped |= dump.matches(line);
  }
  if (dumped)
    return "crashed with a stack dump";
  // With other errors around them, these frames may be of a crash that a test wanted.
  static const Regex frame(R"(^#\d+ 0x[0-9a-f]{8})");
  const bool onlyFrames =
      evidence.kind == Block::Kind::Loose &&
      std::ranges::count_if(lines, [](auto &line) { return frame.matches(line); }) > 1 &&
      std::ranges::none_of(lines, [](auto &line) { return contains(line, ": error: "); });
  return onlyFrames ? "crashed, and the log shows only a part of the stack" : "";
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
  static const Regex runningPass(R"re(^\d+\.\s+Running pass ['"](.*?)['"] on )re");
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
  for (size_t index = 0; index < lines.size(); ++index)
    if (readAssertion(lines[index], evidence, failure) ||
        readFatalError(lines, index, evidence.context, failure))
      break;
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

const Format crashFormat = {
    "Assertion [`'\"f]|: Assertion$|^# After |died with <Signals|UNREACHABLE executed|LLVM ERROR: "
    "|Bad machine code|Stack dump|"
    "PLEASE submit a bug|Segmentation fault|terminate called |^#[0-9]+ 0x[0-9a-f]{8}",
    readCrash};

} // namespace culprit
