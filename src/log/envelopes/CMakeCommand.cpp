// The cmake command that configured the build, as Buildbot and the bots' scripts print it.

#include "log/envelopes/Envelopes.h"

#include "text/ShellWords.h"

namespace culprit {
namespace {

/// The strings of a Python list, such as [b'cmake', b"-DX='y'"].
Strings pythonStrings(std::string_view list) {
  static const Regex literal(R"re('((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)")re");
  static const Regex escape(R"(\\(.))");
  Strings strings;
  for (const Match &match : literal.searchAll(list))
    strings.push_back(escape.replaceAll(match.firstGroup(), "\\1"));
  return strings;
}

std::vector<Strings> commandsIn(std::string_view line) {
  static const Regex prefix(R"(^(?:(argv:|Running: \[)|Running: |\++ ))");
  static const Regex takesScript("^(?:-[a-z]*c|/[cC])$");
  const Match match = prefix.search(line);
  if (!match)
    return {};
  line.remove_prefix(match[0].size());
  // Some Python scripts join their arguments unquoted, so there a semicolon belongs to a CMake
  // list.
  if (match[1].empty())
    return splitCommands(match[0] == "Running: " &&
                                 line.find_first_of("'\"") == std::string_view::npos
                             ? replaceAll(line, ";", "\\;")
                             : std::string(line));
  // A step's command may be a shell script, alone or behind "sh -c".
  const Strings words = pythonStrings(line);
  if (words.size() == 1 || (words.size() > 2 && takesScript.matches(words[words.size() - 2])))
    return splitCommands(words.back());
  return {words};
}

/// The arguments, where the command is a cmake that configures.
std::optional<Strings> configuringArguments(const Strings &words) {
  const auto program = std::ranges::find(words, "cmake", programName);
  if (program == words.end() || isIn(words[0], Strings{"which", "type", "echo", "cd", "mkdir"}) ||
      std::ranges::any_of(words, [](const std::string &word) {
        return isIn(word, Strings{"--build", "-E", "--version", "--install", "-P"});
      }))
    return std::nullopt;
  return Strings(program + 1, words.end());
}

bool readCMakeCommand(std::string_view line, EnvelopeState & /*state*/, Collector &collector) {
  static const Regex compiler(R"(^-- The CXX compiler identification is (GNU|Clang|MSVC))");
  if (const Match match = compiler.search(line); match && collector.log.compiler.empty())
    collector.log.compiler = match[1] == "GNU" ? "gcc" : toLower(match[1]);
  if (consumePrefix(line, "-- LLVM host triple: "))
    collector.log.hostTriple = line;
  for (const Strings &words : commandsIn(line)) {
    if (auto arguments = configuringArguments(words)) {
      ParsedLog &log = collector.log;
      // llvm-test-suite is another project.
      if (contains(line, "-DTEST_SUITE_") || (!log.cmakeCommand.empty() && collector.hasFailed()))
        return true;
      if (log.firstCMakeCommand.empty())
        log.firstCMakeCommand = log.cmakeCommand;
      log.cmakeCommand = std::move(*arguments);
      return true;
    }
  }
  return false;
}

} // namespace

const Envelope cmakeCommandEnvelope = {
    R"(^(?:argv:|Running: |\++ ).*cmake|-- The CXX compiler id|-- LLVM host triple)",
    readCMakeCommand};

} // namespace culprit
