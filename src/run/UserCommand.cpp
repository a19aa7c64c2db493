#include "run/UserCommand.h"

#include "log/LogReader.h"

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

} // namespace

RunResult runUserCommand(const Check &check, const fs::path &tools, double timeoutSeconds,
                         const BuildSite &site, const Rules &rules) {
  const ProcessResult process =
      site.runLogged({.arguments = {"/bin/sh", "-c", check.command},
                      .directory = check.directory,
                      .environment = {{"PATH", fmt::format("{}:{}", fs::absolute(tools).string(),
                                                           environmentValue("PATH"))}},
                      .timeoutSeconds = timeoutSeconds});
  RunResult result = {
      .kind = RunResult::Kind::Passed, .testSeconds = process.seconds, .output = process.output};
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
    failure.message = fmt::format("the command exited with status {}", process.exitCode);
    failure.signature.add("kind", std::string(nameOf(failure.kind)));
  }
  return result;
}

} // namespace culprit
