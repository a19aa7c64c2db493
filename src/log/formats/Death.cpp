// What says that a process died, where no message says why.

#include "log/formats/Formats.h"
#include "log/formats/Frames.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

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

std::string deathByStatus(const Evidence &evidence, const Strings &lines) {
  static const Regex childDied(
      R"(died with <Signals\.SIG\w+: (\d+)>|non-zero exit status (-?\d+))");
  static const Regex script(R"(\.py\b|python)");
  Strings statuses = evidence.statuses;
  statuses.push_back(evidence.exitCode);
  for (const std::string &line : lines)
    if (const Match match = childDied.search(line))
      statuses.push_back(match[1].empty() ? match.str(2) : "-" + match.str(1));
  const bool throughScript = evidence.command.empty() || script.matches(evidence.command);
  for (const std::string &status : statuses)
    if (const std::string name = signalName(status, throughScript); !name.empty())
      return "killed by " + name;
  return "";
}

/// A signal's description ends its sentence; AMDGPU's "Illegal instruction detected" is no signal.
std::string deathByShell(const Strings &lines) {
  static const Regex death(
      R"((?:^|\d |error: |to execute command: )(Segmentation fault|Aborted|Illegal instruction|Bus error|Abort trap|)"
      R"(Trace/(?:breakpoint|BPT) trap|Floating point exception)(?:$|[^\w ]| [^a-z]| at address)|^(Exception Code: \w+))");
  for (const std::string &line : lines)
    if (const Match match = death.search(line); match && !contains(line, "compiler error"))
      return std::string(match.firstGroup());
  return "";
}

/// A debugger, a driver or a language's runtime saw the signal. A test may want just that.
std::string deathByWitness(const Strings &lines) {
  static const Regex named(
      R"((?:[Ss]ignal:? (?:\d+, )?|(?:interrupted|killed) by |due to |[Rr]eceived |^\*\*\* |^(?:# +)?|)"
      R"(Exception(?: Type)?: +|stop reason = |crash\w* (?:with |\()|\w, ))"
      R"((SIG(?:SEGV|ABRT|ILL|BUS|FPE)|EXC_(?:BAD_\w+|CRASH)|)"
      R"((?:EXCEPTION|STATUS)_(?:ACCESS_VIOLATION|STACK_\w+|ILLEGAL_\w+|HEAP_\w+))\b)");
  static const Regex numbered(
      R"((?:due to|with|by|[Cc]aught|[Rr]eceived|[Ff]atal|^\[\d+\]|^|access \() ?[Ss]ignal:? \(?(\d+)\b|)"
      R"((?:(?:[Ee]xit(?:ed with)?|[Ee]rror|[Rr]eturn) (?:code|status):?|returned:?) (0x\w+|-?\d+))");
  static const Regex described(
      R"((?:^zsh: |\[\d+\] +(?:\+ )?\d+ )(segmentation fault|abort|illegal hardware instruction|bus error|trace trap)|)"
      R"(Program crashed: ([A-Z][a-z ]+[a-z]) at |(?:\] |failed: \()(Segmentation fault|Aborted)|)"
      R"(([A-Za-z][a-z]+(?: [a-z]+)?) +\(core dumped\)|(Segfault encountered|command terminated unexpectedly)|)"
      R"(^error: (internal compiler error)|\]: (segfault) at |^(Signalled (?:during|while) [^:]*)|)"
      R"(error: (.*command failed due to signal|\w+ frontend command failed with exit code \d+))");
  std::string vague;
  for (size_t index = 0; index < lines.size(); ++index) {
    if (const Match match = named.search(lines[index]); match && !quotesSource(lines, index))
      return "killed by " + match.str(1);
    if (const Match match = numbered.search(lines[index]))
      if (const auto name = signalName(match[1].empty() ? match.str(2) : "-" + match.str(1), false);
          !name.empty())
        return "killed by " + name;
    if (vague.empty())
      vague = described.search(lines[index]).firstGroup();
  }
  return vague;
}

/// With other errors around them, these frames may be of a crash that a test wanted.
bool showsOnlyStack(const Evidence &evidence, const Strings &lines) {
  static const Regex symbolized(R"(^#\d+ 0x[0-9a-f]{8})");
  static const Regex placedError(R"(\d: error: )");
  const auto isOtherError = [&](const std::string &line) {
    return contains(line, ": error: ") && (evidence.fromTest() || placedError.matches(line));
  };
  if (evidence.kind != Block::Kind::Loose || std::ranges::any_of(lines, isOtherError))
    return false;
  int frames = 0;
  int telling = 0;
  for (size_t index = 0; index < lines.size() && (frames < 2 || telling < 2); ++index) {
    if (const auto raw = frameAt(lines, index, evidence.context)) {
      ++frames;
      telling += symbolized.matches(lines[index]) ? 1 : 0;
      telling += !evidence.fromTest() && isInLlvm(*raw) ? 2 : 0;
    }
  }
  return frames > 1 && telling > 1;
}

} // namespace

std::string deathOf(const Evidence &evidence, const Strings &lines) {
  static const Regex dump(
      R"(^(?:Stack dump|PLEASE submit a bug report|Please submit a bug report \(|)"
      R"(0\.\s+Program arguments: |PLEASE ATTACH THE FOLLOWING FILES))");
  std::string death = deathByStatus(evidence, lines);
  if (death.empty())
    death = deathByShell(lines);
  if (death.empty() && !evidence.fromTest())
    death = deathByWitness(lines);
  if (!death.empty())
    return death;
  const auto dumped = std::ranges::find_if(lines, [](auto &line) { return dump.matches(line); });
  static const Regex entry(
      R"(^\d+\.\s+(?:Running pass ['"]|<eof> parser at end|While (?:running pass #|evaluating request )))");
  if (dumped == lines.end() && evidence.kind == Block::Kind::Loose && !evidence.fromTest() &&
      evidence.find(entry))
    return "crashed with a stack dump";
  if (dumped != lines.end()) {
    const auto said =
        std::find_if(lines.begin(), dumped, [](auto &line) { return line.starts_with("error: "); });
    return said == dumped ? "crashed with a stack dump" : "crashed after the " + *said;
  }
  return showsOnlyStack(evidence, lines) ? "crashed, and the log shows only a part of the stack"
                                         : "";
}

} // namespace culprit
