#include "explain/Causes.h"

namespace culprit {
namespace {

/// The tests of the same folder that need no other tool, those with the most similar names first.
Strings neighboursOf(const Blame &blame) {
  constexpr size_t mostRead = 400;
  constexpr size_t mostRun = 100;
  const LitTest own = blame.testOf(blame.failing);
  const std::string_view name = baseName(own.path);
  std::vector<TreeEntry> files =
      blame.repository().list(blame.failing.source.commit, dirName(own.path));
  std::erase_if(files, [&](const TreeEntry &file) {
    return file.isDirectory() || file.name == name || extension(file.name) != extension(name);
  });
  std::ranges::stable_sort(files, std::greater(), [&](const TreeEntry &file) {
    return std::ranges::mismatch(file.name, name).in2 - name.begin();
  });
  files.resize(std::min(files.size(), mostRead));
  const auto isAtHand = [&](const RunCommand &command) {
    const Tool *tool = blame.rules.toolFor(command.program);
    return (tool != nullptr && tool->helper) ||
           std::ranges::count(own.commands, command.program, &RunCommand::program) > 0;
  };
  Strings tests;
  for (const TreeEntry &file : files)
    if (tests.size() < mostRun && blame.repository().has(file.id))
      if (const LitTest test = LitTest::parse("", blame.repository().blob(file.id));
          !test.commands.empty() && std::ranges::all_of(test.commands, isAtHand))
        tests.push_back(joinPath(dirName(own.path), file.name));
  return tests;
}

} // namespace

Strings brokenNeighbours(const Blame &blame) {
  if (!blame.trials.check.hasTestFile() || blame.proof == Proof::Added ||
      blame.proof == Proof::Replay || blame.failure().kind == FailureKind::Timeout)
    return {};
  Strings tests = neighboursOf(blame);
  // The failing side runs twice, so that few flaky tests get through.
  for (const bool shouldPass : {false, true, false}) {
    if (tests.empty())
      break;
    Trial trial = shouldPass ? blame.passing : blame.failing;
    trial.check = {.kind = &litTestsCheck, .tests = tests};
    const auto passed = blame.experiment.runNow({trial}).front().passed;
    std::erase_if(tests, [&](const std::string &test) {
      return !passed.contains(test) || passed.at(test) != shouldPass;
    });
  }
  std::ranges::sort(tests);
  return tests;
}

} // namespace culprit
