#include "log/formats/Formats.h"

#include "text/ShellWords.h"

namespace culprit {
namespace {

class Sorter {
public:
  explicit Sorter(Evidence &evidence) : evidence(evidence) {}

  void add(std::string_view line) {
    const bool framed = consumePrefix(line, "# |");
    if (framed)
      line = trimLeft(line);
    if (readDump(line))
      return;
    if (!framed && evidence.kind != Block::Kind::Edge && (readScript(line) || readLitLine(line)))
      return;
    // A tool's last line may have no end, and then runs into FileCheck's complaint.
    const size_t glued = std::min(line.rfind("FileCheck error: '"), line.size());
    if (glued > 0 && glued < line.size())
      evidence.output.emplace_back(std::exchange(line, line.substr(glued)).substr(0, glued));
    evidence.output.emplace_back(line);
  }

  void finish() {
    if (!evidence.fromTest() && evidence.kind == Block::Kind::Loose)
      takeErrorsOutOfProse(evidence.output);
    rejoinWrappedLines(evidence.output);
    // Before lit 17, bash did not say which line failed; a script of one line leaves no doubt.
    if (evidence.runLine == 0 && script.size() == 1)
      evidence.runLine = script.begin()->first;
    if (script.contains(evidence.runLine))
      evidence.command = script[evidence.runLine];
    else if (evidence.runLine == 0)
      for (const auto &[number, command] : script)
        evidence.candidates.push_back(command);
    if (evidence.command.empty())
      evidence.command = join(traced, " | ");
  }

private:
  bool readDump(std::string_view line) {
    static const Regex numbered(R"(^(\d+): ?(.*))");
    if (line == "<<<<<<")
      return inDump = true;
    static const Regex marksError(R"(^[a-z]+:\d+(?:'\d+)? [ X!~^]*error: )");
    if (marksError.matches(line) && (inDump || evidence.kind == Block::Kind::Loose)) {
      if (evidence.dumpedError.empty())
        evidence.dumpedError = line;
      return inDump = true;
    }
    if (!inDump)
      return false;
    if (line == ">>>>>>" || line.starts_with("# `--") || line == "--") {
      inDump = false;
    } else if (const Match match = numbered.search(line)) {
      evidence.dumpedNumbers.push_back(match.number(1));
      evidence.dumped.emplace_back(trim(match[2]));
    }
    return true;
  }

  bool readScript(std::string_view line) {
    static const Regex entry(R"(^(?:: '|echo ')?RUN: at line (\d+)'?(?:;| > nul &&)? *(.*))");
    if (line == "Script:" || line == "Script(shard):") {
      dashesLeft = 2;
      evidence.fromUnitTest |= line != "Script:";
      return true;
    }
    // Markdown takes the dashes around the script for underlining, and drops them.
    if (line.starts_with("Exit Code: ") || line.starts_with("Command Output (") ||
        line.starts_with("Note: Google Test"))
      dashesLeft = 0;
    if (dashesLeft == 0 && !line.starts_with(": 'RUN: at"))
      return false;
    if (line == "--") {
      dashesLeft = std::max(dashesLeft - 1, 0);
    } else if (const Match match = entry.search(line)) {
      script[match.number(1)] = match[2];
    } else if (!line.empty()) {
      traced = {std::string(line)};
      evidence.fromUnitTest |= contains(line, "--gtest_filter=");
    }
    return true;
  }

  /// The lines before this one succeeded, so whatever they printed was expected.
  void startRunLine(int number, std::string_view command) {
    evidence.runLine = number;
    evidence.command = command;
    evidence.output.clear();
    evidence.dumped.clear();
    evidence.dumpedNumbers.clear();
    evidence.dumpedError.clear();
    evidence.statuses.clear();
    evidence.failedPrograms.clear();
    traced.clear();
  }

  bool readRunMarker(std::string_view line) {
    static const Regex before(
        R"(^(?:# |\+ : '|\$ ":" "|\$ "echo" ")?RUN: at line (\d+)(?:['"]|: (.*))?$)");
    static const Regex after(R"(^(.*) # RUN: at line (\d+)$)");
    if (!contains(line, "RUN: at line"))
      return false;
    if (const Match match = before.search(line)) {
      startRunLine(match.number(1), match[2]);
      commandFollows = line.starts_with("# ");
      return true;
    }
    const Match match = after.search(line);
    if (match)
      startRunLine(match.number(2), match[1]);
    return static_cast<bool>(match);
  }

  bool readLitLine(std::string_view line) {
    static const Regex status(
        R"(^(?:# )?error: command failed with exit status: (\S+)|^exit: (-?\d+)$)");
    static const Regex framing(
        R"(^(?:--$|Command Output \(|# (?:\.---|`---|note: |command |redirected )|)"
        R"(note: command had no output))");
    if (readRunMarker(line))
      return true;
    if (std::exchange(commandFollows, false) && !line.starts_with("# ")) {
      evidence.command = line;
    } else if (consumePrefix(line, "Exit Code: ")) {
      evidence.exitCode = line;
    } else if (line.starts_with("Timeout: Reached") || line.starts_with("Reached timeout of")) {
      evidence.timeout = line.substr(line.find("Reached"));
    } else if (line.ends_with("error: command reached timeout: True")) {
      if (evidence.timeout.empty())
        evidence.timeout = "the command reached lit's time limit";
    } else if (consumePrefix(line, "# executed command: ") || consumePrefix(line, "+ ") ||
               (line.starts_with("$ \"") && consumePrefix(line, "$ "))) {
      traced.emplace_back(line);
    } else if (const Match match = status.search(line)) {
      evidence.statuses.emplace_back(match.firstGroup());
      if (const auto commands = splitCommands(traced.empty() ? "" : traced.back());
          !commands.empty())
        evidence.failedPrograms.push_back(programName(commands[0][0]));
    } else {
      return framing.matches(line);
    }
    return true;
  }

  Evidence &evidence;
  std::map<int, std::string> script;
  Strings traced;
  int dashesLeft = 0;
  bool inDump = false;
  bool commandFollows = false;
};

} // namespace

Evidence sortLines(const Strings &lines, Block::Kind kind, const LogContext &context) {
  Evidence evidence = {context, kind};
  Sorter sorter(evidence);
  for (const std::string &line : lines)
    sorter.add(line);
  sorter.finish();
  return evidence;
}

} // namespace culprit
