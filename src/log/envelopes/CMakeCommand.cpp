// The cmake command that configured the build, as Buildbot and the bots' scripts print it.

#include "log/envelopes/Envelopes.h"

#include "support/ShellWords.h"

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

Strings wordsOf(std::string_view line) {
  static const Regex prefix(R"(^(?:(argv:|Running: \[)|Running: |\++ ))");
  const Match match = prefix.search(line);
  if (!match)
    return {};
  line.remove_prefix(match[0].size());
  if (!match[1].empty())
    return pythonStrings(line);
  // Python scripts join their arguments unquoted, so there a semicolon belongs to a CMake list.
  const auto commands =
      splitCommands(match[0] == "Running: " ? replaceAll(line, ";", "\\;") : std::string(line));
  return commands.empty() ? Strings() : commands.front();
}

bool read(std::string_view line, EnvelopeState & /*state*/, Collector &collector) {
  static const Regex compiler(R"(^-- The CXX compiler identification is (GNU|Clang|MSVC))");
  if (const Match match = compiler.search(line); match && collector.log.compiler.empty())
    collector.log.compiler = match[1] == "GNU" ? "gcc" : toLower(match[1]);
  if (consumePrefix(line, "-- LLVM host triple: "))
    collector.log.hostTriple = line;
  Strings words = wordsOf(line);
  // Some builders wrap the command in a shell.
  if (words.size() == 3 && words[1] == "-c")
    words = wordsOf("+ " + words[2]);
  const auto program = std::ranges::find(words, "cmake", programName);
  if (program == words.end() || isIn("--build", words) || isIn("-E", words) ||
      isIn("--version", words) || isIn("--install", words) || isIn("-P", words))
    return false;
  if (collector.log.cmakeCommand.empty())
    collector.log.cmakeCommand.assign(program + 1, words.end());
  return true;
}

} // namespace

const Envelope cmakeCommandEnvelope = {
    R"(^(?:argv:|Running: |\++ ).*cmake|-- The CXX compiler id|-- LLVM host triple)", read};

} // namespace culprit
