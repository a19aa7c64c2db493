#include "build/Builder.h"

#include "culprit/support/Error.h"
#include "git/Patch.h"
#include "log/LogReader.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/core.h>

#include <fstream>

namespace culprit {
namespace {

/// What the last configuration was of: the recipe, then the commit.
fs::path stampOf(const BuildSite &site) { return site.build / "CMakeFiles" / "culprit-v1.stamp"; }

} // namespace

void requireBuildTools() {
  requireProgram("cmake", "cmake");
  requireProgram("ninja", "ninja-build");
}

ProcessResult BuildSite::runLogged(Command command) const {
  static const Regex progress(R"((?m)^\[(\d+/\d+)\] )");
  constexpr size_t mostKept = size_t{64} << 20;
  makeDirectories(log.parent_path());
  std::ofstream file(log, std::ios::app | std::ios::binary);
  file << "$ " << shellJoin(command.arguments) << "\n";
  std::string output;
  command.isolated = true;
  command.sessionFile = sessionFile;
  command.onOutput = [&](std::string_view chunk) {
    if (output.size() < mostKept) {
      output += chunk;
      file << chunk << std::flush;
    }
    if (const Match match = progress.search(chunk))
      showStatus(fmt::format("{}: building {}", label, match[1]));
  };
  ProcessResult result = run(command);
  result.output = std::move(output);
  if (!file.flush())
    throw MachineTrouble(fmt::format("cannot write {}; the disk may be full, so free some space "
                                     "('culprit clean' shows what is stored)",
                                     log.string()));
  return result;
}

Refresh refreshBetween(const Repository &repository, const std::string &from,
                       const std::string &to) {
  static const Regex cached(
      R"((?im)\bCACHE\b|option\s*\(|^[+-].*\b(?:check_\w+|find_\w+|try_compile)\s*\()");
  if (from.empty() || !repository.has(from))
    return Refresh::Cache;
  Refresh refresh = Refresh::Nothing;
  for (const FileChange &change : repository.changes(from, to)) {
    if (!change.isEdit() && extension(change.path).starts_with(".c") &&
        !isInTestFolder(change.path))
      refresh = Refresh::Configuration;
    if (!isCMakeFile(change.path) || !change.isEdit())
      continue;
    // An option's default often stands a line or two below its name.
    const std::string patch =
        unifiedDiff(repository.blob(change.before.id), repository.blob(change.after.id), 2);
    if (cached.matches(patch))
      return Refresh::Cache;
  }
  return refresh;
}

RunResult Builder::step(Strings arguments, const std::string &what) {
  // With paths relative to their common folder, build directories share one compiler cache.
  const bool siblings = site.source.parent_path() == site.build.parent_path() && !site.borrowed;
  Command command = {.arguments = std::move(arguments),
                     .directory = site.source,
                     .environment = {{"NINJA_STATUS", "[%f/%t] "}},
                     .timeoutSeconds = recipe.options.buildTimeout};
  // ccache hashes the locale, so it is changed only where gcc would translate its messages.
  static const Regex translated("(?:^| )(?:[a-df-z][a-z]|e[a-mo-z])");
  if (translated.matches(join({environmentValue("LANGUAGE"), environmentValue("LC_ALL"),
                               environmentValue("LC_MESSAGES"), environmentValue("LANG")},
                              " ")))
    command.environment["LC_ALL"] = "C";
  if (siblings)
    command.environment.insert(
        {{"CCACHE_BASEDIR", site.source.parent_path()}, {"CCACHE_NOHASHDIR", "1"}});
  const ProcessResult process = site.runLogged(command);
  RunResult result = {RunResult::Kind::Passed};
  result.buildSeconds = process.seconds;
  if (process.succeeded()) {
    static const Regex realWork(
        R"((?m)^\[\d+/\d+\] (?:Building|Linking|Generating)|^-- Configuring done)");
    worked |= realWork.matches(process.output);
    return result;
  }
  worked = true;
  result.failures = parseLog(process.output, rules, site.source).failures;
  for (const Failure &failure : result.failures)
    if (failure.kind == FailureKind::Infra)
      throw MachineTrouble(fmt::format("the build stopped for {}; that says nothing about the "
                                       "commit, so mend it and run the same command again",
                                       failure.message));
  if (process.signal != 0 && !process.timedOut)
    throw MachineTrouble(fmt::format("{} was killed by signal {}; check the memory, lower --jobs, "
                                     "and run the same command again",
                                     command.arguments[0], process.signal));
  result.kind = process.timedOut ? RunResult::Kind::Untestable : RunResult::Kind::Failed;
  std::string detail = result.failures.empty() ? process.complaint() : result.failures[0].message;
  if (process.timedOut)
    detail = "it ran longer than --build-timeout";
  result.reason = shorten(fmt::format("it does not {}: {}", what, detail), 200);
  return result;
}

RunResult Builder::runSetup(const std::string &commit) {
  if (recipe.options.setup.empty())
    return {RunResult::Kind::Passed};
  const ProcessResult process = site.runLogged({.arguments = {"sh", "-c", recipe.options.setup},
                                                .directory = site.source,
                                                .environment = {{"CULPRIT_SOURCE_DIR", site.source},
                                                                {"CULPRIT_BUILD_DIR", site.build},
                                                                {"CULPRIT_COMMIT", commit}},
                                                .timeoutSeconds = recipe.options.buildTimeout});
  if (process.succeeded())
    return {RunResult::Kind::Passed};
  return {RunResult::Kind::Untestable, {}, "--setup failed: " + shorten(process.complaint(), 200)};
}

RunResult Builder::configure(const Repository &repository, const std::string &commit,
                             const std::string &base) {
  requireBuildTools();
  makeDirectories(site.build);
  if (RunResult setup = runSetup(base); setup.kind != RunResult::Kind::Passed)
    return setup;
  showStatus(site.label + ": configuring");
  Strings stamp = split(readFile(stampOf(site)).value_or(""), "\n");
  stamp.resize(2);
  const bool configured = fs::exists(site.build / "build.ninja");
  Refresh refresh = Refresh::Cache;
  if (site.borrowed)
    refresh = configured && (recipe.options.cmakeArguments.empty() || stamp[0] == recipe.identity())
                  ? Refresh::Nothing
                  : Refresh::Configuration;
  else if (configured && stamp[0] == recipe.identity())
    refresh = refreshBetween(repository, stamp[1], commit);

  // Whatever ends this step early leaves no stamp, so the next one starts afresh.
  fs::remove(stampOf(site));
  if (refresh == Refresh::Cache)
    fs::remove(site.build / "CMakeCache.txt");
  Strings command = {"ninja", "-C", site.build, "build.ninja"};
  if (refresh != Refresh::Nothing) {
    command = {"cmake",
               "-G",
               "Ninja",
               "-S",
               site.source / recipe.sourceDirectory,
               "-B",
               site.build,
               "--no-warn-unused-cli"};
    // A build that the user configured keeps its settings, but for those given now.
    append(command,
           site.borrowed && configured ? recipe.options.cmakeArguments : recipe.arguments());
  }
  RunResult result = step(command, "configure");
  if (result.kind == RunResult::Kind::Passed) {
    writeFile(stampOf(site), recipe.identity() + "\n" + commit + "\n");
    readTargets();
  }
  return result;
}

void Builder::readTargets() {
  const ProcessResult listing =
      run({.arguments = {"ninja", "-C", site.build, "-t", "targets", "all"}});
  targets.clear();
  for (const std::string_view line : splitLines(listing.output))
    targets.emplace(line.substr(0, line.rfind(": ")));
}

std::string Builder::outputNamed(const std::string &name) const {
  for (const std::string &target : targets)
    if (target.ends_with("/" + name) && !contains(target, "CMakeFiles/") &&
        fs::is_regular_file(site.build / target))
      return target;
  return fs::is_regular_file(site.build / name) ? name : "";
}

RunResult Builder::build(const Strings &wanted, bool keepGoing) {
  showStatus(site.label + ": building");
  Strings command = {"ninja", "-C", site.build, "-k", keepGoing ? "0" : "1"};
  if (recipe.options.jobs > 0)
    append(command, {"-j", std::to_string(recipe.options.jobs)});
  append(command, wanted);
  return step(command, "build");
}

} // namespace culprit
