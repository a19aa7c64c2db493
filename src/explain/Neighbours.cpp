// The tests besides the failing one that are cheap to run, and which of them the commit breaks.

#include "explain/Causes.h"

#include "sys/Interrupt.h"

namespace culprit {
namespace {

bool needsNoOtherTool(const LitTest &test, const LitTest &own, const Rules &rules) {
  return !own.commands.empty() &&
         std::ranges::all_of(test.commands, [&](const RunCommand &command) {
           const Tool *tool = rules.toolFor(command.program);
           return (tool != nullptr && tool->helper) ||
                  std::ranges::count(own.commands, command.program, &RunCommand::program) > 0;
         });
}

} // namespace

std::map<std::string, bool> runTests(const Blame &blame, Trial trial, Strings tests,
                                     double moreSeconds) {
  // A run that ends sooner was not cut short, so what it left out is unsupported.
  constexpr double longRun = 15;
  const auto started = Clock::now();
  std::map<std::string, bool> passed;
  while (!tests.empty()) {
    const auto last = Clock::now();
    trial.check = {.kind = &litTestsCheck, .tests = tests};
    passed.merge(blame.experiment.runNow({trial}).front().passed);
    if (std::erase_if(tests, [&](const std::string &test) { return passed.contains(test); }) == 0 ||
        secondsSince(last) < longRun || secondsSince(started) > moreSeconds)
      break;
  }
  return passed;
}

Strings affordableTests(const Blame &blame, const std::string &commit, const Strings &paths) {
  std::optional<bool> buildsMore;
  Strings tests;
  for (const std::string &path : paths) {
    const LitTest test = LitTest::parse(path, blame.repository().read(commit, path).value_or(""));
    if (test.runLines.empty())
      continue;
    const bool isAtHand = needsNoOtherTool(test, blame.trials.test, blame.rules);
    if (!isAtHand && !buildsMore)
      buildsMore = affordsWholeBuild(blame);
    if (isAtHand || *buildsMore)
      tests.push_back(path);
  }
  return tests;
}

Strings neighboursOf(const Blame &blame, const Trial &trial) {
  constexpr size_t mostRead = 400;
  constexpr size_t mostRun = 100;
  if (!trial.check.hasTestFile())
    return {};
  const LitTest own = blame.testOf(trial);
  const std::string_view name = baseName(own.path);
  std::vector<TreeEntry> files = blame.repository().list(trial.source.commit, dirName(own.path));
  std::erase_if(files, [&](const TreeEntry &file) {
    return file.isDirectory() || file.name == name || extension(file.name) != extension(name);
  });
  std::ranges::stable_sort(files, std::greater(), [&](const TreeEntry &file) {
    return std::ranges::mismatch(file.name, name).in2 - name.begin();
  });
  files.resize(std::min(files.size(), mostRead));
  Strings tests;
  for (const TreeEntry &file : files)
    if (tests.size() < mostRun && blame.repository().has(file.id))
      if (const LitTest test = LitTest::parse("", blame.repository().blob(file.id));
          !test.commands.empty() && needsNoOtherTool(test, own, blame.rules))
        tests.push_back(joinPath(dirName(own.path), file.name));
  return tests;
}

void findOtherBrokenTests(const Blame &blame, Explanation &explanation) {
  if (!blame.trials.check.hasTestFile() || blame.proof == Proof::Added ||
      blame.proof == Proof::Replay || blame.failure().kind == FailureKind::Timeout)
    return;
  Learned &learned = blame.learned;
  learned.tests.insert({blame.trials.check.path, blame.failing.check.path});
  const auto wasRun = [&](const std::string &test) { return learned.tests.contains(test); };
  Strings tests = blame.failedTests;
  std::erase_if(tests, wasRun);
  tests = affordableTests(blame, blame.failing.source.commit, tests);
  const double moreSeconds = tests.empty() ? 0 : blame.options.checkingSeconds / 3;
  if (const std::string folder(dirName(blame.failing.check.path));
      learned.folders.insert(folder).second)
    for (const std::string &test : neighboursOf(blame, blame.failing))
      if (!wasRun(test)) {
        addOnce(tests, test);
        explanation.othersFolder = folder;
      }
  learned.tests.insert(tests.begin(), tests.end());
  // The failing side runs twice, so that few flaky tests get through.
  for (const bool shouldPass : {false, true, false}) {
    const auto passed =
        runTests(blame, shouldPass ? blame.passing : blame.failing, tests, moreSeconds);
    explanation.othersRun = std::max(explanation.othersRun, passed.size());
    std::erase_if(tests, [&](const std::string &test) {
      return !passed.contains(test) || passed.at(test) != shouldPass;
    });
  }
  explanation.alsoBreaks = tests;
}

} // namespace culprit
