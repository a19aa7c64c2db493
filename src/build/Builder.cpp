#include "build/Builder.h"

#include "build/Freshness.h"
#include "build/LentCache.h"
#include "build/WarmStart.h"
#include "culprit/support/Error.h"
#include "log/LogReader.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

using Obstacle = RunResult::Obstacle;

namespace {

/// ccache knows a compiler by the file that is called, which says little if that is a script.
std::string compilerCheckFor(const fs::path &build) {
  constexpr std::uintmax_t largestScript = 1 << 16;
  Strings versions;
  bool hasScript = false;
  for (const std::string &file : compilerFilesOf(build)) {
    versions.push_back(fmt::format("{} {}", fs::file_size(file),
                                   fs::last_write_time(file).time_since_epoch().count()));
    hasScript |=
        fs::file_size(file) < largestScript && readFile(file).value_or("").starts_with("#!");
  }
  return hasScript ? "string:" + digest(versions) : environmentValue("CCACHE_COMPILERCHECK");
}

} // namespace

void requireBuildTools() {
  requireProgram("cmake", "cmake");
  requireProgram("ninja", "ninja-build");
}

RunResult Builder::step(Strings arguments, Obstacle stage) {
  // With paths relative to their common folder, build directories share one compiler cache.
  const bool atUserPaths = site.warmStart != nullptr && site.warmStart->compilesAtUserPaths();
  const bool siblings =
      site.source.parent_path() == site.build.parent_path() && !site.borrowed && !atUserPaths;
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
  // ccache's direct mode overlooks a new header that hides another. But only that mode finds what
  // the user has compiled with a precompiled header.
  if (!atUserPaths || addsHeader || !site.warmStart->mayUseDirectMode())
    command.environment["CCACHE_NODIRECT"] = "1";
  // Without these, ccache passes by whatever uses a precompiled header.
  command.environment["CCACHE_SLOPPINESS"] =
      "pch_defines,time_macros," + environmentValue("CCACHE_SLOPPINESS");
  if (stage == Obstacle::Ninja)
    command.environment["CCACHE_COMPILERCHECK"] = compilerCheckFor(site.build);
  ProcessResult process = site.runLogged(command);
  RunResult result = {.kind = RunResult::Kind::Passed, .buildSeconds = process.seconds};
  if (process.succeeded()) {
    static const Regex realWork(R"((?m)^\[\d+/\d+\] (?:Building|Linking)|^-- Configuring done)");
    worked |= realWork.matches(process.output);
    return result;
  }
  worked = true;
  if (atUserPaths)
    process.output = movePaths(process.output, recipe.userBuild->movesTo(site));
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
  result.kind = process.timedOut || result.failures.empty() ? RunResult::Kind::Untestable
                                                            : RunResult::Kind::Failed;
  std::string detail = result.failures.empty() ? process.complaint() : result.failures[0].message;
  if (process.timedOut)
    detail = "it ran longer than --build-timeout";
  result.reason = shorten(
      fmt::format("it does not {}: {}", stage == Obstacle::CMake ? "configure" : "build", detail),
      200);
  result.obstacle = stage;
  result.output = process.output;
  return result;
}

void Builder::setUp(const std::string &commit) const {
  if (recipe.options.setup.empty())
    return;
  const ProcessResult process = site.runLogged({.arguments = {"sh", "-c", recipe.options.setup},
                                                .directory = site.source,
                                                .environment = {{"CULPRIT_SOURCE_DIR", site.source},
                                                                {"CULPRIT_BUILD_DIR", site.build},
                                                                {"CULPRIT_COMMIT", commit}},
                                                .timeoutSeconds = recipe.options.buildTimeout,
                                                .isSetup = true});
  // What it printed may hold a secret, and this message goes into the report.
  if (!process.succeeded())
    throw MachineTrouble(fmt::format("--setup failed at {} (see {}); that says nothing about the "
                                     "commit, so mend it and run the same command again",
                                     shortId(commit), site.log.string()));
}

RunResult Builder::runCMake(const Strings &settings) {
  showStatus(site.label + ": configuring");
  Strings command = {"cmake",
                     "-G",
                     "Ninja",
                     "-S",
                     site.source / recipe.sourceDirectory,
                     "-B",
                     site.build,
                     "--no-warn-unused-cli"};
  if (recipe.userBuild)
    append(command, recipe.userBuild->settingsAt(site));
  append(command, settings);
  for (const std::string &file : recipe.cacheFiles)
    if (fs::exists(site.source / file))
      command.push_back("-C" + (site.source / file).string());
  return step(command, Obstacle::CMake);
}

RunResult Builder::configureBorrowed() {
  if (!fs::exists(site.build / "build.ninja"))
    return runCMake(recipe.arguments());
  if (!recipe.options.cmakeArguments.empty())
    return runCMake(recipe.options.cmakeArguments);
  return step({ninjaOf(site.build), "-C", site.build, "build.ninja"}, Obstacle::CMake);
}

RunResult Builder::configure(const Repository &repository, const std::string &commit,
                             const std::string &base) {
  requireBuildTools();
  if (site.borrowed)
    requireBuildOf(site.source, site.build);
  addsHeader =
      !recipe.userBuild ||
      std::ranges::any_of(repository.changes(recipe.userBuild->commit, commit), [](auto &change) {
        return change.before.id.empty() && extension(change.path) != ".cpp" &&
               !isPlainTest(change.path);
      });
  makeDirectories(site.build);
  // CMake does not look at a cache file again, nor at those beside it that it may include.
  std::string identity = recipe.identity();
  for (const std::string &file : recipe.cacheFiles)
    identity += repository.entry(commit, dirName(file)).value_or(TreeEntry()).id;
  const Freshness freshness(site, repository, commit, identity);
  RunResult result = {RunResult::Kind::Passed};
  if (site.borrowed) {
    setUp(base);
    result = configureBorrowed();
    LentCache::noteConfigured(site.build);
  } else if (!recipe.options.setup.empty() || !freshness.isConfigured()) {
    // Nothing says what --setup changes, so CMake looks at everything again.
    freshness.configureAfresh([&] {
      setUp(base);
      result = runCMake(recipe.arguments());
      return result.kind == RunResult::Kind::Passed;
    });
  }
  if (result.kind != RunResult::Kind::Passed)
    return result;
  known = allTargets(site);
  freshness.removeStaleOutputs(known);
  UnseenInputs(site.build, site.source, site.source, Dependencies(site.build, site.build))
      .removeStale();
  freshness.record();
  return result;
}

RunResult Builder::runNinja(const Strings &targets, bool keepGoing) {
  showStatus(site.label + ": building");
  Strings command = site.warmStart != nullptr ? site.warmStart->ninja(site)
                                              : Strings{ninjaOf(site.build), "-C", site.build};
  append(command, {"-k", keepGoing ? "0" : "1"});
  if (recipe.options.jobs > 0)
    append(command, {"-j", std::to_string(recipe.options.jobs)});
  append(command, targets);
  return step(command, Obstacle::Ninja);
}

RunResult Builder::build(const Strings &wanted, bool keepGoing) {
  const auto started = Clock::now();
  for (Strings generated; site.warmStart != nullptr;) {
    const Strings next = site.warmStart->offer(site, wanted, generated);
    if (next.empty() || runNinja(next, keepGoing).kind != RunResult::Kind::Passed)
      break;
    append(generated, next);
  }
  RunResult result = runNinja(wanted, keepGoing);
  result.buildSeconds = secondsSince(started);
  return result;
}

} // namespace culprit
