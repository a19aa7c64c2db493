#include "check/EditedTests.h"

#include "check/Risks.h"
#include "model/CMakeSettings.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <span>

namespace culprit {
namespace {

class EditedTestRunner {
public:
  EditedTestRunner(ChangeTrials &trials, Account &account)
      : trials(trials), account(account), change(trials.change), rules(trials.context.rules) {}

  void runLitTests(std::vector<LitTest> tests) {
    constexpr size_t batchSize = 200;
    std::erase_if(tests, [&](const LitTest &test) {
      const Suite *suite = rules.suiteOf(test.path);
      const bool lacks = suite != nullptr && !mayHaveSuite(*trials.recipe().userBuild, *suite);
      if (lacks)
        omit(test.path, fmt::format("your build has no suite for {}", suite->directory));
      return lacks;
    });
    for (size_t start = 0; start < tests.size(); start += batchSize)
      runBatch(std::span(tests).subspan(start, std::min(batchSize, tests.size() - start)));
    for (const LitTest &test : tests)
      if (passed.contains(test.path) && !failsInOldOutput(test))
        tryWithoutBackends(test);
  }

  void runAlone(const Check &check, const std::string &name) {
    if (trials.hasEnough()) {
      omit(name, "enough failures had been found");
      return;
    }
    announce("running " + name);
    const Examined examined = trials.examine(trials.atEnd(check));
    if (examined.result == Examined::Result::Passed)
      pass(name);
    else if (examined.result == Examined::Result::Blamed)
      ++account.editedTestsRun;
    else
      omit(name, examined.why);
  }

private:
  void omit(const std::string &test, const std::string &why) {
    account.omit(test, "edited test", why, Duty::Required);
  }

  void pass(const std::string &test) {
    passed.insert(test);
    ++account.editedTestsRun;
  }

  void runBatch(std::span<const LitTest> tests) {
    Check batch = {&litBatchCheck};
    for (const LitTest &test : tests)
      if (!test.runLines.empty())
        batch.tests.push_back(test.path);
    RunResult result;
    if (batch.tests.size() > 1) {
      announce("running " + countOf(batch.tests.size(), "edited test"));
      result = trials.run(trials.atEnd(batch));
    }
    for (const LitTest &test : tests) {
      const auto found = result.passed.find(test.path);
      if (found != result.passed.end() && found->second)
        pass(test.path);
      else if (found == result.passed.end() && result.kind == RunResult::Kind::Passed &&
               !test.runLines.empty() &&
               std::ranges::count(result.failures, test.path, &Failure::test) == 0)
        omit(test.path, "lit says that your build does not support it");
      else
        runAlone({&litTestCheck, test.path}, test.path);
    }
  }

  /// Returns whether that blames the change.
  bool tryVariation(const Trial &trial, const std::string &how) {
    if (trials.hasEnough())
      return false;
    announce(fmt::format("running {} {}", trial.check.path, how));
    const Examined examined = trials.examine(trial);
    if (examined.result == Examined::Result::Undecided ||
        examined.result == Examined::Result::NotRun)
      account.omissions.push_back(
          {fmt::format("{} {}", trial.check.path, how), examined.why,
           examined.result == Examined::Result::NotRun ? Duty::Optional : Duty::Required});
    return examined.result == Examined::Result::Blamed;
  }

  bool failsInOldOutput(const LitTest &test) {
    Trial trial = trials.atEnd({&litTestCheck, test.path});
    trial.after = {trials.at(0, trial.check)};
    return mayMeetOldOutput(test, change.before()) &&
           tryVariation(trial, "in the Output/ that its former text leaves");
  }

  void tryWithoutBackends(const LitTest &test) {
    const Strings settings = trials.recipe().settings;
    for (const UnguardedBackend &one :
         newlyUnguarded(test, change.before(), change.merged(), rules)) {
      const std::string &name = one.backend->name;
      // A build that lacks it has just run the test.
      if (!buildsBackend(settings, name).value_or(true))
        continue;
      Strings others = split(settingOf(settings, "LLVM_TARGETS_TO_BUILD").value_or(""), ";");
      std::erase_if(others, [&](const std::string &other) {
        return other == name || rules.backendNamed(other) == nullptr;
      });
      trials.useSettings({"-DLLVM_TARGETS_TO_BUILD=" + join(others, ";")});
      const bool fails = tryVariation(trials.atEnd({&litTestCheck, test.path}),
                                      fmt::format("without the {} target", name));
      trials.useSettings({});
      if (fails)
        return;
    }
  }

  ChangeTrials &trials;
  Account &account;
  const Change &change;
  const Rules &rules;
  std::set<std::string> passed;
};

} // namespace

bool mayHaveSuite(const UserBuild &user, const Suite &suite) {
  const fs::path folder = user.build / suite.build;
  return user.sourceDirectory != "llvm" || fs::exists(folder / "lit.site.cfg.py") ||
         fs::exists(folder / "lit.site.cfg");
}

void runEditedTests(const std::vector<LitTest> &tests, const std::vector<Check> &unitTests,
                    ChangeTrials &trials, Account &account) {
  EditedTestRunner runner(trials, account);
  for (const Check &check : unitTests)
    runner.runAlone(check, check.target);
  runner.runLitTests(tests);
  if (account.editedTestsRun > 0)
    account.checked.push_back(countOf(account.editedTestsRun, "edited test"));
}

} // namespace culprit
