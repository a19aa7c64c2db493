// Many lit tests at once, as a bot sees them. `passed` says of each that ended whether it would
// leave a bot green. Each that did not end is a timeout in `failures`. The rest are unsupported.

#include "run/Check.h"

#include "log/Markers.h"
#include "run/TestRunner.h"

namespace culprit {
namespace {

void needsOfLitBatch(const Check &check, const TestReader &read, const Rules &rules, Needs &needs) {
  litTestsCheck.needs(check, read, rules, needs);
}

/// lit names a test by its path in its suite, which two suites may share.
void runOneSuite(const std::string &root, const Strings &tests, const TestRunner &runner,
                 RunResult &result) {
  constexpr int mostSeconds = 120;
  Strings paths;
  std::map<std::string, fs::path> folders;
  for (const std::string &test : tests) {
    const auto [folder, isNew] = folders.try_emplace(std::string(dirName(test)));
    if (isNew)
      folder->second = runner.pathForLit(test).parent_path();
    paths.push_back(folder->second / baseName(test));
  }
  const auto codes = litCodesOf(findLit(runner.site.build, runner.recipe.options.lit), paths,
                                mostSeconds, runner.site);
  for (const std::string &test : tests) {
    const auto found = codes.find(fs::path(test).lexically_relative(root));
    const std::string code = found != codes.end() ? found->second : "";
    if (isFailingCode(code) || isIn(code, Strings{"PASS", "FLAKYPASS", "XFAIL"}))
      result.passed[test] = !isFailingCode(code);
    else if (code != "UNSUPPORTED")
      result.failures.push_back({.kind = FailureKind::Timeout, .test = test});
  }
}

RunResult runLitBatch(const Check &check, const TestRunner &runner) {
  std::map<std::string, Strings> suites;
  for (const std::string &test : check.tests)
    if (fs::exists(runner.site.source / test))
      suites[runner.suiteRootOf(test)].push_back(test);
  RunResult result = {RunResult::Kind::Passed};
  for (const auto &[root, tests] : suites)
    runOneSuite(root, tests, runner, result);
  return result;
}

} // namespace

const CheckKind litBatchCheck = {
    .name = "lit-batch", .runsTest = true, .needs = needsOfLitBatch, .run = runLitBatch};

} // namespace culprit
