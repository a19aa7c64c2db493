#include "run/TestRunner.h"

#include "culprit/support/Error.h"
#include "log/LogReader.h"
#include "run/Prebuilt.h"
#include "run/UserCommand.h"
#include "sys/Progress.h"

#include <fmt/format.h>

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

std::string TestRunner::suiteRootOf(const std::string &test) const {
  std::string_view root = dirName(test);
  while (!root.empty() && !hasAnyOf(site.source / root, {"lit.cfg.py", "lit.cfg",
                                                         "lit.site.cfg.py.in", "lit.site.cfg.in"}))
    root = dirName(root);
  return root.empty() ? "." : std::string(root);
}

fs::path TestRunner::pathForLit(const std::string &test) const {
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
  // compiler-rt has one for each architecture and way of linking, of which this takes the plainest.
  static const Regex unusual("I386|Dynamic|i386");
  fs::path found;
  const auto namesSuite = [&](const fs::path &folder) {
    for (const char *name : {"lit.site.cfg.py", "lit.site.cfg"})
      if (found.empty() && !unusual.matches(folder.filename().string()) &&
          contains(readFile(folder / name).value_or(""), joinPath(root, "lit.cfg")))
        found = folder / inSuite;
    return found.empty();
  };
  if (namesSuite(site.build))
    forEachFolder(site.build, namesSuite);
  return found.empty() ? site.source / test : found;
}

fs::path TestRunner::outputDirectory(const Check &check) const {
  if (!installed.empty())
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

void TestRunner::clearOutput(const Check &check) const {
  const fs::path output = outputDirectory(check);
  const bool own =
      !installed.empty() || (!site.borrowed && isUnder(output.string(), site.build.string()));
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(output, error))
    if (own ||
        entry.path().filename().string().starts_with(std::string(baseName(check.path)) + "."))
      fs::remove_all(entry.path());
}

RunResult TestRunner::run(const Check &check, bool capture, const fs::path &seed) const {
  showStatus(site.label + ": testing");
  if (check.kind == Check::Kind::UnitTest)
    return runUnitTest(check);
  if (check.kind == Check::Kind::Command)
    return runUserCommand(check, installed.empty() ? site.build / "bin" : installed,
                          recipe.options.testTimeout, site, rules);
  clearOutput(check);
  if (!seed.empty() && fs::exists(seed)) {
    makeDirectories(outputDirectory(check));
    fs::copy(seed, outputDirectory(check),
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
  RunResult result = installed.empty()
                         ? runLit({findLit(site.build, recipe.options.lit), pathForLit(check.path),
                                   recipe.options.testTimeout, capture},
                                  site, rules)
                         : runStandalone(installed, site.source / check.path, recipe.options,
                                         capture, site, rules);
  if (const fs::path output = capture ? outputDirectory(check) : ""; fs::exists(output))
    for (const std::string &name : filesBelow(output, [](auto) { return true; }))
      result.leftovers[name] =
          fs::is_regular_file(output / name) ? readFile(output / name).value_or("") : "";
  return result;
}

std::map<std::string, bool> TestRunner::runTogether(const Strings &tests) const {
  constexpr int mostSeconds = 20;
  showStatus(site.label + ": running the folder's other tests");
  clearOutput({.path = tests.at(0)});
  const fs::path folder = pathForLit(tests[0]).parent_path();
  Strings paths;
  for (const std::string &test : tests)
    paths.push_back(folder / baseName(test));
  std::map<std::string, bool> passed;
  for (const auto &[name, passes] :
       runLitOnMany(findLit(site.build, recipe.options.lit), paths, mostSeconds, site))
    passed[joinPath(dirName(tests[0]), name)] = passes;
  return passed;
}

/// lit can select only a shard, whose cases depend on the number of cores; so the program is run
/// as lit would run it for one case.
RunResult TestRunner::runUnitTest(const Check &check) const {
  const auto program = programs.find(check.target);
  if (program == programs.end())
    return {RunResult::Kind::Untestable, {}, "the build has no program " + check.target};
  const fs::path path = site.build / program->second;
  const ProcessResult process =
      site.runLogged({.arguments = {path, "--gtest_filter=" + check.filter},
                      .directory = path.parent_path(),
                      .timeoutSeconds = recipe.options.testTimeout});
  RunResult result = {
      .kind = RunResult::Kind::Passed, .testSeconds = process.seconds, .output = process.output};
  if (!process.succeeded()) {
    LogReader reader(rules, site.source);
    reader.readTest(fmt::format("Unit :: ./{}", check.target),
                    process.timedOut ? "TIMEOUT" : "FAIL",
                    fmt::format("Script(shard):\n--\n--\n{}\nexit: {}\n", process.output,
                                process.signal != 0 ? -process.signal : process.exitCode));
    result.kind = RunResult::Kind::Failed;
    result.failures = reader.finish().failures;
  } else if (contains(process.output, "DISABLED TEST") &&
             contains(process.output, "Running 0 tests")) {
    result.kind = RunResult::Kind::Untestable;
    result.reason = "the case is disabled";
  } else if (contains(process.output, "Running 0 tests")) {
    result.kind = RunResult::Kind::Absent;
  } else if (contains(process.output, "[  PASSED  ] 0 tests")) {
    result.kind = RunResult::Kind::Untestable;
    result.reason = "the case is skipped";
  }
  return result;
}

} // namespace culprit
