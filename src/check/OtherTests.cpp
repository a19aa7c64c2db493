#include "check/OtherTests.h"

#include "check/TestOrder.h"
#include "culprit/support/Error.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

class OtherTestRunner {
public:
  OtherTestRunner(const Built *built, double budget, ChangeTrials &trials, Account &account)
      : built(built), budget(budget), trials(trials), account(account),
        merged(trials.change.merged()) {}
  ~OtherTestRunner() { setDeadline({}); }
  OtherTestRunner(const OtherTestRunner &) = delete;
  OtherTestRunner &operator=(const OtherTestRunner &) = delete;

  void run() {
    try {
      watchClock();
      runAll();
    } catch (const Interrupted &) {
      if (wasSignalled())
        throw;
    }
    setDeadline({});
    if (account.otherTestsRun > 0)
      account.checked.push_back(countOf(account.otherTestsRun, "other test"));
    const char *why = isBlamed ? "a failure had been found" : "--budget was spent";
    if (!left)
      account.omissions.push_back({"the other tests", why, Duty::Optional});
    else if (*left > 0)
      account.omissions.push_back({countOf(*left, "other test"), why, Duty::Optional});
    if (unsupported > 0)
      account.omissions.push_back({countOf(unsupported, "unsupported test"),
                                   "your build lacks what they require", Duty::Optional});
  }

private:
  void watchClock() const {
    setDeadline(started +
                std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(budget)));
  }

  void runAll() {
    // Choosing tests must leave most of the time for running them.
    constexpr double shareForChoosing = 0.15;
    const RankedTests ranked = rankUneditedTests(trials.change, *trials.recipe().userBuild,
                                                 trials.context, budget * shareForChoosing);
    const std::vector<Check> unitTests =
        built != nullptr ? built->touched.otherUnitTests : std::vector<Check>();
    left = ranked.likely.size() + ranked.others.size() + unitTests.size();
    runInBatches(ranked.likely);
    // The programs that are named like a changed folder come before the bulk of the lit tests.
    for (const Check &check : unitTests)
      if (isNearChange(check))
        runUnitTests(check);
    if (isBlamed)
      return;
    // Only the tools of a state that has run a test can be traced.
    if (account.editedTestsRun + account.otherTestsRun == 0 && !ranked.others.empty())
      trials.run(trials.atEnd({.kind = &litBatchCheck, .tests = {ranked.others[0]}}));
    for (const Strings &group : groupByTraces(ranked.others, trials, budget * shareForChoosing))
      runInBatches(group);
    for (const Check &check : unitTests)
      if (!isNearChange(check))
        runUnitTests(check);
    built = nullptr;
    runInBatches(std::exchange(needingNewTools, {}));
  }

  bool isNearChange(const Check &check) const {
    const std::string folder = fmt::format("/{}/", baseName(check.path));
    return std::ranges::any_of(trials.change.files,
                               [&](const FileChange &file) { return contains(file.path, folder); });
  }

  void settle(size_t count) { left = left.value_or(count) - count; }

  /// Building a tool that the user has not could take all of the budget.
  bool needsNewTool(const LitTest &test) const {
    if (built == nullptr)
      return false;
    const Manifest &manifest = built->manifest;
    const auto exists = [&](const std::string &name) { return manifest.edgeFor(name) != nullptr; };
    return std::ranges::any_of(targetsFor(test, trials.context.rules, exists), [&](auto &target) {
      return !hasBuilt(*trials.recipe().userBuild, manifest, target);
    });
  }

  /// Takes tests from `next` on, and moves it past them.
  Strings nextBatch(const Strings &tests, size_t &next) {
    Strings batch;
    for (; next < tests.size() && batch.size() < batchSize; ++next) {
      checkInterrupt();
      const LitTest test = LitTest::parse(tests[next], merged.read(tests[next]).value_or(""));
      if (test.runLines.empty())
        settle(1);
      else
        (needsNewTool(test) ? needingNewTools : batch).push_back(test.path);
    }
    return batch;
  }

  void runInBatches(const Strings &tests) {
    constexpr double secondsPerBatch = 30;
    constexpr double fewest = 8;
    constexpr double most = 2000;
    for (size_t next = 0; next < tests.size() && !isBlamed;) {
      const Strings batch = nextBatch(tests, next);
      if (batch.empty())
        continue;
      announce(
          fmt::format("running {} that the change did not edit", countOf(batch.size(), "test")));
      const auto before = Clock::now();
      const RunResult result = trials.run(trials.atEnd({.kind = &litBatchCheck, .tests = batch}));
      const double rate = static_cast<double>(batch.size()) /
                          std::max(secondsSince(before) - result.buildSeconds, 0.1);
      takeResults(batch, result);
      // The results of a batch that the deadline cuts off are lost.
      const double seconds = std::min(secondsPerBatch, (budget - secondsSince(started)) / 2);
      // A failure waits for the end of its batch, and is likeliest among the first tests.
      const double grown = 2.0 * static_cast<double>(batchSize);
      batchSize = static_cast<size_t>(std::clamp(std::min(rate * seconds, grown), fewest, most));
    }
  }

  void takeResults(const Strings &batch, const RunResult &result) {
    settle(batch.size());
    if (result.kind != RunResult::Kind::Passed) {
      for (const std::string &test : batch)
        account.omit(test, "other test", result.whyUntestable(), Duty::Required);
      return;
    }
    for (const Failure &unfinished : result.failures)
      account.omit(unfinished.test, "other test", "lit gave no result in two minutes",
                   Duty::Optional);
    unsupported += batch.size() - result.passed.size() - result.failures.size();
    account.otherTestsRun += result.passed.size();
    Strings failed;
    for (const std::string &test : batch)
      if (const auto found = result.passed.find(test);
          found != result.passed.end() && !found->second)
        failed.push_back(test);
    if (!failed.empty())
      lookIntoFailures(failed);
  }

  void lookIntoFailures(const Strings &failed) {
    setDeadline({});
    // One run tells of all that fail for a reason of this machine's.
    const RunResult onBase =
        failed.size() > 1 ? trials.run(trials.at(0, {.kind = &litBatchCheck, .tests = failed}))
                          : RunResult();
    for (const std::string &test : failed)
      if (const auto found = onBase.passed.find(test);
          found != onBase.passed.end() && !found->second)
        note(test, {Examined::Result::Innocent, "it fails on the base too"});
      else if (trials.hasEnough())
        account.omit(test, "failing test", "enough failures had been found", Duty::Required);
      else
        note(test, afterFailing(trials.examine(trials.atEnd({&litTestCheck, test}))));
    watchClock();
  }

  static Examined afterFailing(const Examined &again) {
    if (again.result == Examined::Result::Passed)
      return {Examined::Result::Innocent, "it failed once, and passed when it was run alone"};
    return again.result == Examined::Result::NotRun
               ? Examined{Examined::Result::Undecided, again.why}
               : again;
  }

  void note(const std::string &test, const Examined &examined) {
    isBlamed |= examined.result == Examined::Result::Blamed;
    if (!examined.why.empty())
      account.omit(
          test, examined.result == Examined::Result::NotRun ? "other test" : "failing test",
          examined.why,
          examined.result == Examined::Result::Undecided ? Duty::Required : Duty::Optional);
  }

  void runUnitTests(const Check &check) {
    if (isBlamed)
      return;
    announce("running " + check.target);
    const RunResult result = trials.run(trials.atEnd(check));
    settle(1);
    if (result.kind != RunResult::Kind::Passed && result.kind != RunResult::Kind::Failed) {
      note(check.target, {Examined::Result::NotRun, result.whyUntestable()});
      return;
    }
    ++account.otherTestsRun;
    if (result.kind == RunResult::Kind::Passed)
      return;
    setDeadline({});
    note(check.target, afterFailing(trials.examine(trials.atEnd(check))));
    watchClock();
  }

  const Built *built;
  const double budget;
  ChangeTrials &trials;
  Account &account;
  const Tree merged;
  const Clock::time_point started = Clock::now();
  size_t batchSize = 16;
  /// How many have not been run. Empty until they are ranked.
  std::optional<size_t> left;
  size_t unsupported = 0;
  Strings needingNewTools;
  bool isBlamed = false;
};

} // namespace

void runOtherTests(const Built *built, double seconds, ChangeTrials &trials, Account &account) {
  OtherTestRunner(built, seconds, trials, account).run();
}

} // namespace culprit
