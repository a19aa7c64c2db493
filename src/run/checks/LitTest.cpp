// One lit test, from a clean Output/.

#include "run/Check.h"

#include "build/ConfiguredSuites.h"
#include "locate/Suites.h"
#include "run/TestRunner.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::optional<Check> litTestFor(const Failure &failure, const Tree *tree, const Rules &rules) {
  std::string path =
      tree != nullptr && !failure.test.empty() ? findTest(*tree, rules, failure.test) : "";
  if (path.empty())
    path = contains(failure.test, " :: ") ? usualPathOf(failure.test, rules)
                                          : normalPath(failure.test);
  if (path.empty() || path.starts_with("..") || path.starts_with('/'))
    return std::nullopt;
  return Check{&litTestCheck, path};
}

std::vector<const Backend *> backendsOfTest(const LitTest &test, const Rules &rules) {
  const Backend *host = backendOfThisMachine(rules);
  std::vector<const Backend *> backends = test.backends(rules);
  // Of a test that only the log shows, other RUN lines and a REQUIRES line may need any.
  if (test.text.empty() && std::ranges::none_of(backends, [&](const Backend *backend) {
        return contains(test.path, "/" + backend->name + "/");
      }))
    return {};
  for (const std::string &feature : split(test.requirements, " ,&|()")) {
    const std::string name = replaceAll(feature, "-registered-target", "");
    for (const Backend &backend : rules.backends)
      if (toLower(backend.name) == name || rules.backendFor(name) == &backend)
        backends.push_back(&backend);
  }
  if (host != nullptr &&
      (backends.empty() || contains(test.requirements, "default_triple") ||
       contains(test.requirements, "native") || contains(test.requirements, "object-emission")))
    backends.push_back(host);
  return backends;
}

void needsOfLitTest(const Check &check, const TestReader &read, const Rules &rules, Needs &needs) {
  const LitTest &test = needs.tests.emplace_back(read(check.path));
  needs.backends = backendsOfTest(test, rules);
  needs.targets = [test, &rules](const TargetExists &exists, const BuildSite &site,
                                 bool everything) {
    ConfiguredSuites configured(site, rules);
    return targetsFor(test, rules, exists, everything, &configured);
  };
}

RunResult runLitTest(const Check &check, const TestRunner &runner) {
  const auto &[site, recipe, rules, programs, installed, capture, seed] = runner;
  runner.clearOutput(check.path);
  if (!seed.empty() && fs::exists(seed)) {
    makeDirectories(runner.outputDirectory(check.path));
    fs::copy(seed, runner.outputDirectory(check.path),
             fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
  RunResult result =
      installed.empty()
          ? runLit({findLit(site.build, recipe.options.lit), runner.pathForLit(check.path),
                    recipe.options.testTimeout, capture},
                   site, rules)
          : runStandalone(installed, site.source / check.path, recipe.options, capture, site,
                          rules);
  if (const fs::path output = capture ? runner.outputDirectory(check.path) : ""; fs::exists(output))
    for (const std::string &name : filesBelow(output, [](auto) { return true; }))
      result.leftovers[name] =
          fs::is_regular_file(output / name) ? readFile(output / name).value_or("") : "";
  return result;
}

void followLitTest(const Repository & /*repository*/, const CommitRange &range,
                   const Failure & /*failure*/, RenamedCheck &renamed) {
  const Strings names = range.namesOf(renamed.checks.back().path);
  for (size_t position = 0; position < names.size(); ++position)
    addOnce(renamed.testFiles, renamed.checks[position].path = names[position]);
  renamed.goodEndHasTest = !names[0].empty();
}

/// No build is there to ask, so a target is a tool that the tree has, or one named like LLVM's.
Strings targetsOfTest(const LitTest &test, const Tree *tree, const Rules &rules) {
  static const Regex likely(
      R"(^(?:opt|llc|lli|lld|not|count|FileCheck|split-file|yaml2obj|obj2yaml|)"
      R"(dsymutil|bugpoint|bbc|tco|(?:llvm|clang|mlir|flang|fir|lldb)[\w-]*)$)");
  const Suite *suite = rules.suiteOf(test.path);
  const auto exists = [&](const std::string &name) {
    // A tree that is not all of LLVM may lack a helper that lit's configuration does without.
    if (name == "llvm-config" && tree != nullptr)
      return tree->has("llvm/tools/llvm-config");
    return likely.matches(name) || (suite != nullptr && !name.empty() &&
                                    (name == suite->everything || isIn(name, suite->tools)));
  };
  // The log shows only the RUN lines up to the one that failed, and only a build knows which of
  // the optional tools it has.
  return targetsFor(test.text.empty() ? LitTest{test.path} : LitTest::parse(test.path, test.text),
                    rules, exists, /*everything=*/test.text.empty() ||
                                       (suite != nullptr && !suite->optionalTools.empty()));
}

std::optional<Strings> commandsOfLitTest(const Check &check, const LitTest &test,
                                         const std::string &build, const Tree *tree,
                                         const Rules &rules) {
  const Suite *suite = rules.suiteOf(check.path);
  const auto filtered = [&](const std::string &target) {
    return Strings{fmt::format("LIT_FILTER={} ninja -C {} {}",
                               shellJoin({Regex::quote(baseName(check.path))}), build, target)};
  };
  if (suite == nullptr) {
    const std::string target = tree != nullptr ? checkTargetOf(check.path, *tree) : "";
    return target.empty() ? std::nullopt : std::optional(filtered(target));
  }
  const Project *project = rules.projectOf(check.path);
  const bool ofRuntime = project != nullptr && project->builtBy == "runtimes";
  // Such a suite has a folder in the build for each architecture, which only the build can name.
  if (ofRuntime && suite->build.empty())
    return filtered("check-" +
                    (project->name == "compiler-rt" ? suite->everything : project->name));
  const std::string inBuild =
      build + "/" + suite->build + check.path.substr(suite->directory.size());
  return Strings{fmt::format("ninja -C {} {}", build, shellJoin(targetsOfTest(test, tree, rules))),
                 shellJoin({build + "/bin/llvm-lit", "-v", ofRuntime ? inBuild : check.path})};
}

} // namespace

const CheckKind litTestCheck = {.name = "lit-test",
                                .runsTest = true,
                                .hasTestFile = true,
                                .takesInstalledTools = true,
                                .forFailure = litTestFor,
                                .needs = needsOfLitTest,
                                .run = runLitTest,
                                .followRenames = followLitTest,
                                .commands = commandsOfLitTest};

} // namespace culprit
