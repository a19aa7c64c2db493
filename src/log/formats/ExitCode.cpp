// A test whose command failed in a way that no other format knows.

#include "log/formats/Formats.h"

#include "text/ShellWords.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The programs of a RUN line, as in "not llvm-dis".
std::string programsOf(std::string_view command) {
  Strings names;
  for (const Strings &words : splitCommands(command)) {
    for (const std::string &word : words) {
      if (word.starts_with('-') || contains(word, "="))
        continue;
      names.push_back(toLower(programName(word)));
      if (names.back() != "not" && names.back() != "env")
        break;
    }
  }
  return join(names, " ");
}

std::string describe(const Evidence &evidence, const std::string &programs) {
  const std::string status = evidence.statuses.empty() ? evidence.exitCode : evidence.statuses[0];
  const Strings names = split(programs, " ");
  const bool notFailed = evidence.failedPrograms.empty() || evidence.failedPrograms[0] == "not";
  if (names.size() > 1 && names[0] == "not" && notFailed && (status == "1" || status.empty()))
    return fmt::format("'not' expected {} to {}, and it {}", names[1],
                       contains(evidence.command, "--crash") ? "crash" : "fail",
                       contains(evidence.command, "--crash") ? "did not" : "succeeded");
  std::string who = names.size() == 1 ? names[0] : "the command";
  if (!evidence.failedPrograms.empty())
    who = evidence.failedPrograms[0];
  static const Regex soundsWrong(
      R"((?i)\b(?:error|fail(?:ed|ure)?|cannot|unable|no such|not found)\b)");
  const auto reason = std::ranges::find_if(evidence.output, [&](const std::string &line) {
    return soundsWrong.matches(line) && !line.starts_with("FileCheck ");
  });
  return (status.empty() ? who + " failed" : fmt::format("{} exited with status {}", who, status)) +
         (reason == evidence.output.end() || who == "diff" || evidence.expectsFailure()
              ? ""
              : ": " + *reason);
}

/// Where the tool's complaint points, if that is in the repository.
void readPlace(const Evidence &evidence, std::string_view complaint, Failure &failure) {
  static const Regex verified(R"(^File (.*?) Line (\d+|\*)(?: \(directive at (.*?):(\d+)\))?: )");
  static const Regex diagnostic(R"(^(?:\S+: )?(\S+?):(\d+)(?::\d+)?: (?:fatal )?error: )");
  if (readTraceback(evidence.output, evidence.context, failure))
    return;
  const Match match = contains(complaint, "diagnostics ") && evidence.find(verified)
                          ? evidence.find(verified)
                          : diagnostic.search(complaint);
  // A directive may expect its diagnostic in any file, on any line, or in a system header.
  for (const size_t group : {1, 3}) {
    if (const std::string path = pathInRepository(match[group], evidence.context);
        !path.empty() && !contains(path, "/Output/") && match.number(group + 1) > 0) {
      failure.file = path;
      failure.line = match.number(group + 1);
      return;
    }
  }
}

/// Without lit's framing, only these show that the output is a test's.
bool showsTest(const Evidence &evidence) {
  static const Regex ofTest(
      R"(^error: (?:'[\w-]+' diagnostics (?:seen|expected)|diagnostics with) |)"
      R"(^File ".*", line \d+, in test)");
  return evidence.kind == Block::Kind::Loose && evidence.find(ofTest);
}

bool readExitCode(const Evidence &evidence, Failure &failure) {
  static const Regex complaint(
      R"(^(?:.*?\b(?:error|ERROR|Error): *(.+)|.*?([^\s:]+: command not found)|)"
      R"(.*?(Unknown command line argument '.*?')|([\w.]+(?:Error|Exception): .+)|)"
      R"((Executable '.*' is missing)|)"
      R"(.*?((?:error while loading shared libraries: |unable to discover google-tests).*)))");
  static const Regex verifyDetail(R"(^(?:File .* )?Line \S+?(?: \(directive at .*?\))?: (.*))");
  static const Regex scratchFile(R"(\.tmp[\w.-]*)");
  if (!evidence.fromTest() && !showsTest(evidence))
    return false;
  // In a premerge comment whose outputs are folded away, the next suite's heading follows.
  const auto saysNothing = [&](std::string_view line) {
    consumePrefix(line, "### ");
    return line.empty() || evidence.context.rules.suiteNamed(line) != nullptr;
  };
  const bool unrun = evidence.command.empty() || (failure.cut && !failure.test.empty());
  const bool silent = evidence.exitCode.empty() && evidence.statuses.empty() && unrun &&
                      std::ranges::all_of(evidence.output, saysNothing);
  if (silent)
    return true;
  const std::string programs = programsOf(evidence.command);
  Match said;
  // Behind a `not`, error messages are what the test wants.
  for (auto line = evidence.output.begin();
       !said && !programs.starts_with("not ") && line != evidence.output.end(); ++line)
    if (!line->starts_with("FileCheck ") &&
        (evidence.fromTest() || !line->starts_with("ERROR: test")))
      said = complaint.search(*line);
  if (evidence.kind == Block::Kind::Loose && evidence.exitCode.empty() &&
      evidence.statuses.empty() && !said)
    return false;

  failure.kind = FailureKind::ExitCode;
  failure.message = said ? std::string(said.firstGroup()) : describe(evidence, programs);
  if (const Match detail = evidence.find(verifyDetail); said && detail)
    failure.message += " " + detail.str(1);
  readPlace(evidence, said[0], failure);
  if (failure.test.empty() && evidence.kind == Block::Kind::Loose &&
      !contains(failure.file, "/Inputs/"))
    failure.test = testNameOf(failure.file, evidence.context.rules);
  // The real error of a cut log may be out of sight, so little can be said of it.
  if (failure.cut)
    return true;
  setKind(failure, FailureKind::ExitCode);
  failure.signature.add("message", said ? stableShape(failure.message) : "");
  failure.signature.add("run", programs);
  Strings scratch;
  for (const Match &match : scratchFile.searchAll(evidence.command))
    addOnce(scratch, match[0]);
  failure.signature.add("temporary", join(scratch, " "));
  return true;
}

} // namespace

const Format exitCodeFormat = {
    R"(Exit Code: |RUN: at line|^Script(?:\(shard\))?:|^# executed command|)"
    R"(^File ".*", line \d+, in test)",
    readExitCode};

} // namespace culprit
