// A shell command of the user's, with the tools first on its PATH. It is judged as by git bisect
// run.

#include "run/Check.h"

#include "culprit/support/Error.h"
#include "log/LogReader.h"
#include "run/TestRunner.h"
#include "sys/OpenedFiles.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr int skipStatus = 125;
/// A shell adds this to the number of the signal that ended its child.
constexpr int signalBase = 128;

/// The command, and the scripts that it names, as if they were a test's RUN lines.
LitTest scriptOf(const Check &check) {
  constexpr std::uintmax_t largestScript = 1 << 16;
  static const Regex triple(R"re((?m)^target triple = "[^"]+")re");
  LitTest test = {.text = check.command, .commands = commandsOf(check.command)};
  for (const std::string &word : split(check.command, " \t\n;|&'\"")) {
    std::error_code absent;
    const fs::path path = fs::path(check.directory) / word;
    const std::string text =
        fs::file_size(path, absent) < largestScript ? readFile(path).value_or("") : "";
    if (word.ends_with(".ll"))
      test.text += "\n" + triple.search(readFile(path).value_or("")).str(0);
    if (!word.ends_with(".sh") && !text.starts_with("#!"))
      continue;
    for (const std::string &line : split(replaceAll(text, "\\\n", " "), "\n"))
      if (!trim(line).starts_with('#')) {
        test.text += "\n" + line;
        std::ranges::move(commandsOf(line), std::back_inserter(test.commands));
      }
  }
  return test;
}

void needsOfCommand(const Check &check, const TestReader & /*read*/, const Rules &rules,
                    Needs &needs) {
  const LitTest script = scriptOf(check);
  // Where it names no triple, its input may have any.
  needs.backends = script.backends(rules);
  needs.programs = split(check.target, " ");
  for (const RunCommand &command : script.commands)
    addOnce(needs.programs, command.program);
  // A build system, or a setting such as CC=clang, names the compiler in no command's first word.
  static const Regex compiles(
      R"((?:^|[\s;&|(="'/])(?:make|cmake|ninja|meson|configure|clang(?:\+\+)?))"
      R"((?:$|[\s;&|"')]))");
  addOnce(needs.programs, compiles.matches(script.text) ? "clang" : "");
  needs.targets = [programs = needs.programs](const TargetExists &exists, const BuildSite &, bool) {
    Strings targets;
    for (const std::string &program : programs)
      if (exists("bin/" + program))
        targets.push_back(exists(program) ? program : "bin/" + program);
    return targets;
  };
}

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
  const std::string text = scriptOf(check).text;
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

/// The assembly and the objects that the command has written since `start`, by name: those that it
/// names, and those in its folder.
std::map<std::string, std::string> outputFilesOf(const Check &check, fs::file_time_type start) {
  static const Regex compiled(R"(\.(?:s|S|asm|o|co|hsaco|out|so)$)");
  std::set<fs::path> paths;
  for (const RunCommand &command : scriptOf(check).commands)
    for (const std::string &output : optionValues(command, "o"))
      paths.insert((fs::path(check.directory) / output).lexically_normal());
  std::set<fs::path> folders = {check.directory};
  for (const std::string &word : split(check.command, " \t\n;|&'\"=<>"))
    folders.insert((fs::path(check.directory) / word).lexically_normal().parent_path());
  std::error_code absent;
  for (const fs::path &folder : folders)
    for (const auto &entry : fs::directory_iterator(folder, absent))
      if (compiled.matches(entry.path().string()))
        paths.insert(entry.path());
  std::map<std::string, std::string> files;
  for (const fs::path &path : paths)
    if (fs::is_regular_file(path, absent) && fs::last_write_time(path, absent) >= start)
      files[path] = readFile(path).value_or("");
  return files;
}

/// The same folder, by the check's own path for it.
fs::path throughLink(const fs::path &tools, const Check &check) {
  const fs::path link = check.toolsLink;
  if (link.empty())
    return tools;
  makeDirectories(link.parent_path());
  fs::remove(link);
  // With the folder above, so that bin/../lib is there too.
  fs::create_directory_symlink(tools.parent_path(), link);
  return link / tools.filename();
}

RunResult runUserCommand(const Check &check, const TestRunner &runner) {
  const BuildSite &site = runner.site;
  const Rules &rules = runner.rules;
  const fs::path tools =
      (fs::absolute(runner.installed.empty() ? site.build / "bin" : runner.installed) / "")
          .lexically_normal()
          .parent_path();
  const std::vector<fs::path> programs = toolsIn(tools, rules);
  refuseToolByPath(check, programs);
  const OpenedFiles opened(programs);
  // Its time is by the clock that dates the command's files.
  writeFile(site.scratch / "started", "");
  const ProcessResult process = site.runLogged(
      {.arguments = {"/bin/sh", "-c", check.command},
       .directory = check.directory,
       .environment = {{"PATH", fmt::format("{}:{}", throughLink(tools, check).string(),
                                            environmentValue("PATH"))},
                       // The compiler changes, and its path does not.
                       {"CCACHE_DISABLE", "1"},
                       {"CLANG_CRASH_DIAGNOSTICS_DIR", site.scratch / "crashes"}},
       .timeoutSeconds = runner.recipe.options.testTimeout});
  RunResult result = {
      .kind = RunResult::Kind::Passed, .testSeconds = process.seconds, .output = process.output};
  fs::remove_all(site.scratch / "crashes");
  if (runner.capture)
    result.leftovers = outputFilesOf(check, fs::last_write_time(site.scratch / "started"));
  if (process.exitCode != skipStatus && !opened.any())
    throw Error(
        fmt::format("--run uses none of the tools in {} ({}); name a tool without a folder, "
                    "as in 'llc' or 'CC=clang', so that it is found on PATH, and have a build "
                    "rebuild everything each time, as 'make clean all' does",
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

} // namespace

const CheckKind commandCheck = {.name = "command",
                                .runsTest = true,
                                .takesInstalledTools = true,
                                .needs = needsOfCommand,
                                .run = runUserCommand};

Check checkForCommand(const std::string &command, const fs::path &workDirectory) {
  return {.kind = &commandCheck,
          .command = command,
          .directory = fs::current_path(),
          .toolsLink = workDirectory / "tools-v1" / digest({command, fs::current_path()})};
}

void refuseMistypedCommand(const Check &check, const Failure &failure) {
  // Whatever the tool's words for it are, it names the file that it misses.
  static const Regex file(R"(^[^-][\w./+-]*\.[A-Za-z]\w*$)");
  const auto isMissing = [&](const std::string &word) {
    return file.matches(word) && contains(failure.message, word) &&
           !fs::exists(fs::path(check.directory) / word);
  };
  static const Regex mistake(
      R"((?i)no such file|(?:cannot|can't|could not|couldn't|unable to) (?:open|read|find)|)"
      R"((?:command |: )not found|unknown (?:command line |pass |option|argument)|)"
      R"(unrecognized (?:command.line )?option|syntax error:|status 12[67]\b)");
  if (failure.kind == FailureKind::ExitCode &&
      (mistake.matches(failure.message) ||
       std::ranges::any_of(split(check.command, " \t\n;|&'\"<"), isMissing)))
    throw Error(fmt::format("--run fails at both ends for what looks like a mistake in it ({}); "
                            "check its files and options",
                            failure.message));
}

} // namespace culprit
