#include "run/UserCommand.h"

#include "culprit/support/Error.h"
#include "log/LogReader.h"
#include "sys/OpenedFiles.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr int skipStatus = 125;
/// A shell adds this to the number of the signal that ended its child.
constexpr int signalBase = 128;

/// A crash, a sanitizer's report or a timeout, read as if lit had run the command.
std::vector<Failure> deathsIn(const ProcessResult &process, const Check &check,
                              const BuildSite &site, const Rules &rules) {
  const int signal = process.exitCode > signalBase ? process.exitCode - signalBase : process.signal;
  LogReader reader(rules, site.source);
  reader.readTest("Command :: run", process.timedOut ? "TIMEOUT" : "FAIL",
                  fmt::format("Exit Code: {}\n\nCommand Output (stderr):\n--\n{}\n--\n",
                              signal != 0 ? -signal : process.exitCode, process.output));
  std::vector<Failure> failures = reader.finish().failures;
  std::erase_if(failures, [](const Failure &failure) {
    return !isIn(failure.kind,
                 std::array{FailureKind::Crash, FailureKind::Sanitizer, FailureKind::Timeout});
  });
  for (Failure &failure : failures) {
    failure.test = check.command;
    failure.command = check.command;
  }
  return failures;
}

/// The programs in the folder whose behaviour a command may be about.
std::vector<fs::path> toolsIn(const fs::path &folder, const Rules &rules) {
  std::vector<fs::path> programs;
  std::error_code none;
  for (const auto &entry : fs::directory_iterator(folder, none))
    if (const Tool *tool = rules.toolFor(entry.path().filename().string());
        entry.is_regular_file() && (tool == nullptr || !tool->helper))
      programs.push_back(entry.path());
  return programs;
}

/// A path leads to the same program at every commit. An installed one may be meant to.
void refuseToolByPath(const Check &check, const std::vector<fs::path> &programs) {
  static const Regex byPath(R"re((?:^|[\s;|&("'=])((?:[^\s;|&("'=]*/)?bin/([\w.+-]+)))re");
  const std::string text = check.asLitTest().text;
  for (const Match &match : byPath.searchAll(text))
    if (!match[1].starts_with("/usr/") && !match[1].starts_with("/opt/") &&
        std::ranges::count(programs, fs::path(match[2]), &fs::path::filename) > 0)
      throw Error(fmt::format("--run names {}, which is the same program at every commit; write "
                              "only '{}', and culprit puts each commit's on PATH",
                              match[1], match[2]));
}

/// How it ended, and the line of its output that best says why.
std::string endOf(const ProcessResult &process) {
  static const Regex error(R"((?im)^.*(?:error|no such file|not found|unknown).*)");
  const Match said = error.search(process.output);
  const std::string words =
      trim(process.output).empty() ? "" : ": " + (said ? said.str(0) : process.complaint());
  return fmt::format("the command exited with status {}{}", process.exitCode, shorten(words, 300));
}

} // namespace

RunResult runUserCommand(const Check &check, const fs::path &tools, double timeoutSeconds,
                         const BuildSite &site, const Rules &rules) {
  const std::vector<fs::path> programs = toolsIn(tools, rules);
  refuseToolByPath(check, programs);
  const OpenedFiles opened(programs);
  const ProcessResult process =
      site.runLogged({.arguments = {"/bin/sh", "-c", check.command},
                      .directory = check.directory,
                      .environment = {{"PATH", fmt::format("{}:{}", fs::absolute(tools).string(),
                                                           environmentValue("PATH"))}},
                      .timeoutSeconds = timeoutSeconds});
  RunResult result = {
      .kind = RunResult::Kind::Passed, .testSeconds = process.seconds, .output = process.output};
  if (process.exitCode != skipStatus && !opened.any())
    throw Error(
        fmt::format("--run uses none of the tools in {} ({}); name a tool without a folder, "
                    "as in 'llc', so that it is found on PATH",
                    tools.string(), endOf(process)));
  if (process.succeeded())
    return result;
  if (process.exitCode == skipStatus) {
    result.kind = RunResult::Kind::Untestable;
    result.reason = "the command exited with 125";
    return result;
  }
  result.kind = RunResult::Kind::Failed;
  result.failures = deathsIn(process, check, site, rules);
  // To git, each of these statuses is as bad as any other, whatever was printed.
  if (result.failures.empty() ||
      (!process.timedOut && process.signal == 0 && process.exitCode < signalBase)) {
    Failure &failure =
        result.failures.emplace_back(Failure{.kind = FailureKind::ExitCode, .test = check.command});
    failure.command = check.command;
    failure.message = endOf(process);
    failure.signature.add("kind", std::string(nameOf(failure.kind)));
  }
  return result;
}

void refuseMistypedCommand(const Failure &failure) {
  static const Regex mistake(
      R"((?i)no such file|(?:cannot|can't|could not|couldn't|unable to) (?:open|read|find)|)"
      R"((?:command |: )not found|unknown (?:command line |pass |option|argument)|)"
      R"(unrecognized (?:command.line )?option|syntax error:|status 12[67]\b)");
  if (failure.kind == FailureKind::ExitCode && mistake.matches(failure.message))
    throw Error(fmt::format("--run fails at both ends for what looks like a mistake in it ({}); "
                            "check its files and options",
                            failure.message));
}

} // namespace culprit
