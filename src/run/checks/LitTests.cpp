// Many lit tests at once, for a short while. The result says whether each that ended has passed.

#include "run/Check.h"

#include "build/ConfiguredSuites.h"
#include "run/TestRunner.h"

namespace culprit {
namespace {

void needsOfLitTests(const Check &check, const TestReader &read, const Rules &rules, Needs &needs) {
  for (const std::string &path : check.tests)
    needs.tests.push_back(read(path));
  needs.targets = [tests = needs.tests, &rules](const TargetExists &exists, const BuildSite &site,
                                                bool) {
    ConfiguredSuites configured(site, rules);
    Strings targets;
    for (const LitTest &test : tests)
      for (const std::string &target :
           test.runLines.empty()
               ? Strings()
               : targetsFor(test, rules, exists, /*everything=*/false, &configured))
        addOnce(targets, target);
    return targets;
  };
}

RunResult runLitTests(const Check &check, const TestRunner &runner) {
  constexpr int mostSeconds = 20;
  Strings paths;
  std::map<std::string, fs::path, std::less<>> folders;
  for (const std::string &test : check.tests) {
    const auto [folder, isNew] = folders.try_emplace(std::string(dirName(test)));
    if (isNew) {
      runner.clearOutput(test);
      folder->second = runner.pathForLit(test).parent_path();
    }
    if (fs::exists(runner.site.source / test))
      paths.push_back(folder->second / baseName(test));
  }
  RunResult result = {RunResult::Kind::Passed};
  for (const auto &[name, passes] : runLitOnMany(
           findLit(runner.site.build, runner.recipe.options.lit), paths, mostSeconds, runner.site))
    for (const std::string &test : check.tests)
      if (test.ends_with("/" + name))
        result.passed[test] = passes;
  return result;
}

} // namespace

const CheckKind litTestsCheck = {
    .name = "lit-tests", .runsTest = true, .needs = needsOfLitTests, .run = runLitTests};

} // namespace culprit
