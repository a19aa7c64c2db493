#include "run/Judge.h"

#include "build/Targets.h"
#include "culprit/support/Error.h"
#include "log/LogReader.h"
#include "run/Prebuilt.h"
#include "sys/Progress.h"

#include <fmt/core.h>

namespace culprit {
namespace {

bool hasAnyOf(const fs::path &directory, std::initializer_list<const char *> names) {
  return std::ranges::any_of(names, [&](const char *name) { return fs::exists(directory / name); });
}

bool hasSiteConfiguration(const fs::path &directory) {
  return hasAnyOf(directory, {"lit.site.cfg.py", "lit.site.cfg"});
}

/// Visits the folders of a build but for CMake's own. `visit` returns whether to go deeper.
void forEachFolder(const fs::path &root, const std::function<bool(const fs::path &)> &visit) {
  std::vector<fs::path> pending = {root};
  while (!pending.empty()) {
    const fs::path folder = std::move(pending.back());
    pending.pop_back();
    std::error_code error;
    for (const auto &entry : fs::directory_iterator(folder, error))
      if (entry.is_directory() && !entry.is_symlink() && entry.path().filename() != "CMakeFiles" &&
          visit(entry.path()))
        pending.push_back(entry.path());
  }
}

} // namespace

Judge::Judge(BuildSite site, Recipe recipe, const Rules &rules)
    : site(std::move(site)), recipe(std::move(recipe)), rules(rules),
      builder(this->site, this->recipe, rules) {}

Strings Judge::targetsOf(const Check &check) const {
  const TargetExists exists = [&](const std::string &name) { return builder.hasTarget(name); };
  if (!recipe.options.targets.empty())
    return recipe.options.targets;
  if (check.kind != Check::Kind::LitTest)
    return {targetFor(check.target, exists)};
  const std::string text = readFile(site.source / check.path).value_or("");
  return targetsFor(LitTest::parse(check.path, text), rules, exists, recipe.options.allTools);
}

RunResult Judge::prepare(const Check &check, const Repository &repository,
                         const std::string &commit, const std::string &base) {
  if (check.kind == Check::Kind::LitTest && !configured && !recipe.options.prebuilt.empty()) {
    tools = askForTools(recipe.options, base, site);
    if (!tools.empty())
      return {RunResult::Kind::Passed};
  }
  if (!configured)
    configured = builder.configure(repository, commit, base);
  RunResult result = *configured;
  configured->buildSeconds = 0;
  if (result.kind == RunResult::Kind::Passed && check.kind != Check::Kind::Configure) {
    if (check.kind == Check::Kind::UnitTest && !builder.hasTarget(check.target))
      return {RunResult::Kind::Absent};
    const double configuring = result.buildSeconds;
    const Strings targets = targetsOf(check);
    // Another failure must not hide the one that is being looked for.
    result = builder.build(targets, /*keepGoing=*/!check.runsTest());
    result.buildSeconds += configuring;
    for (const std::string &target : targets)
      addOnce(built, target);
  }
  if (result.kind == RunResult::Kind::Failed && (check.runsTest() || result.failures.empty()))
    result.kind = RunResult::Kind::Untestable;
  return result;
}

std::string Judge::suiteRootOf(const std::string &test) const {
  std::string_view root = dirName(test);
  while (!root.empty() && !hasAnyOf(site.source / root, {"lit.cfg.py", "lit.cfg",
                                                         "lit.site.cfg.py.in", "lit.site.cfg.in"}))
    root = dirName(root);
  return root.empty() ? "." : std::string(root);
}

fs::path Judge::pathForLit(const std::string &test) const {
  const std::string root = suiteRootOf(test);
  const fs::path inSuite = fs::path(test).lexically_relative(root);
  const Suite *suite = rules.suiteOf(test);
  const fs::path mirrored =
      site.build / fs::path(root).lexically_relative(
                       recipe.sourceDirectory.empty() ? "." : recipe.sourceDirectory);
  if (suite != nullptr && suite->directory == root &&
      hasSiteConfiguration(site.build / suite->build))
    return site.build / suite->build / inSuite;
  if (isUnder(root, recipe.sourceDirectory) && hasSiteConfiguration(mirrored))
    return (mirrored / inSuite).lexically_normal();
  // Otherwise it is the generated configuration that names this suite's sources.
  fs::path found;
  const auto namesSuite = [&](const fs::path &folder) {
    for (const char *name : {"lit.site.cfg.py", "lit.site.cfg"})
      if (found.empty() &&
          contains(readFile(folder / name).value_or(""), joinPath(root, "lit.cfg")))
        found = folder / inSuite;
    return found.empty();
  };
  if (namesSuite(site.build))
    forEachFolder(site.build, namesSuite);
  return found.empty() ? site.source / test : found;
}

fs::path Judge::outputDirectory(const Check &check) const {
  if (!tools.empty())
    return standaloneOutputDirectory(site);
  fs::path output = pathForLit(check.path).parent_path() / "Output";
  if (fs::exists(output))
    return output;
  // A suite may run its tests below another folder of the build, in the same layout.
  const std::string ending =
      "/" +
      (fs::path(check.path).lexically_relative(suiteRootOf(check.path)).parent_path() / "Output")
          .string();
  fs::path shortest;
  forEachFolder(site.build, [&](const fs::path &folder) {
    if (folder.string().ends_with(ending) &&
        (shortest.empty() || folder.string().size() < shortest.string().size()))
      shortest = folder;
    return folder.filename() != "Output";
  });
  return shortest.empty() ? output : shortest;
}

void Judge::clearOutput(const Check &check) const {
  const fs::path output = outputDirectory(check);
  const bool own = !site.borrowed && isUnder(output.string(), site.build.string());
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(output, error))
    if (own ||
        entry.path().filename().string().starts_with(std::string(baseName(check.path)) + "."))
      fs::remove_all(entry.path());
}

LitRun Judge::run(const Check &check, bool dumpInputs, const fs::path &seed) {
  showStatus(site.label + ": testing");
  if (check.kind == Check::Kind::UnitTest)
    return runUnitTest(check);
  clearOutput(check);
  if (!seed.empty() && fs::exists(seed)) {
    makeDirectories(outputDirectory(check));
    fs::copy(seed, outputDirectory(check),
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
  if (!tools.empty())
    return runStandalone(tools, site.source / check.path, recipe.options, dumpInputs, site, rules);
  return runLit({findLit(site.build, recipe.options.lit), pathForLit(check.path),
                 recipe.options.testTimeout, dumpInputs},
                site, rules);
}

/// lit can select only a shard, whose cases depend on the number of cores; so the program is run
/// as lit would run it for one case.
LitRun Judge::runUnitTest(const Check &check) {
  const std::string program = builder.outputNamed(check.target);
  if (program.empty())
    return {{RunResult::Kind::Untestable, {}, "the build has no program " + check.target}};
  const ProcessResult process =
      site.runLogged({.arguments = {site.build / program, "--gtest_filter=" + check.filter},
                      .directory = (site.build / program).parent_path(),
                      .timeoutSeconds = recipe.options.testTimeout});
  LitRun run = {{RunResult::Kind::Passed}, process.output};
  if (!process.succeeded()) {
    LogReader reader(rules, site.source);
    reader.readTest(fmt::format("Unit :: ./{}", check.target),
                    process.timedOut ? "TIMEOUT" : "FAIL",
                    fmt::format("Script(shard):\n--\n--\n{}\nexit: {}\n", process.output,
                                process.signal != 0 ? -process.signal : process.exitCode));
    run.result = {RunResult::Kind::Failed, reader.finish().failures};
  } else if (contains(process.output, "Running 0 tests")) {
    run.result.kind = RunResult::Kind::Absent;
  } else if (contains(process.output, "[  PASSED  ] 0 tests")) {
    run.result = {RunResult::Kind::Untestable, {}, "the case is skipped"};
  }
  run.result.testSeconds = process.seconds;
  return run;
}

} // namespace culprit
