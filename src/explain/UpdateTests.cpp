// The tree's update_*_checks.py scripts, run on the tests that the guilty commit broke.

#include "explain/Causes.h"

#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

Tree treeOfBadEnd(const Blame &blame) { return {blame.repository(), blame.trials.range.bad().id}; }

/// Each list is short, and can be given to one run of the scripts.
std::vector<std::vector<LitTest>> batchesOf(const std::vector<LitTest> &tests) {
  constexpr size_t mostInBatch = 20;
  std::vector<std::vector<LitTest>> batches;
  for (const LitTest &test : tests) {
    const auto open = std::ranges::find_if(batches, [&](const std::vector<LitTest> &batch) {
      return batch.size() < mostInBatch && dirName(batch[0].path) == dirName(test.path) &&
             extension(batch[0].path) == extension(test.path);
    });
    (open != batches.end() ? *open : batches.emplace_back()).push_back(test);
  }
  return batches;
}

Strings toolsOf(const std::vector<LitTest> &tests) {
  static const Regex plain(R"(^\w[\w+-]*$)");
  Strings tools;
  for (const LitTest &test : tests)
    for (const RunCommand &command : test.commands)
      if (plain.matches(command.program))
        addOnce(tools, command.program);
  return tools;
}

Overlay regenerated(const Blame &blame, const std::vector<LitTest> &tests, Strings &notes) {
  const auto started = Clock::now();
  Overlay files;
  for (const std::vector<LitTest> &batch : batchesOf(tests)) {
    if (secondsSince(started) > blame.options.checkingSeconds) {
      notes.emplace_back("There was no time to run the update scripts on every broken test.");
      break;
    }
    Remedy written = runUpdateScripts(blame, batch);
    files.merge(written.files);
    addOnce(notes, written.whyNone);
  }
  return files;
}

Strings commandsToUpdate(const Strings &tests, const Tree &tree) {
  std::map<std::string, Strings> byScript;
  for (const std::string &path : tests)
    byScript[scriptOf(LitTest::parse(path, tree.read(path).value_or("")), tree)].push_back(path);
  Strings commands;
  commands.reserve(byScript.size());
  for (const auto &[script, paths] : byScript)
    commands.push_back(fmt::format(R"(PATH="$PWD/build/bin:$PATH" python3 {} {})",
                                   shellJoin({script}), shellJoin(paths)));
  return commands;
}

} // namespace

std::string scriptOf(const LitTest &test, const Tree &tree) {
  for (std::string_view folder = test.path; !test.generatedBy.empty() && !folder.empty();) {
    folder = dirName(folder);
    for (const char *utils : {"utils/", "llvm/utils/"})
      if (std::string path = joinPath(folder, utils + test.generatedBy); tree.has(path))
        return path;
  }
  return "";
}

Remedy runUpdateScripts(const Blame &blame, const std::vector<LitTest> &tests) {
  // The scripts run as a lit test beside the real ones, and so find the trial's tools.
  const Tree tree = treeOfBadEnd(blame);
  const std::string_view folder = dirName(tests.at(0).path);
  Trial driver = blame.badEnd();
  driver.check.path = joinPath(folder, fmt::format("culprit-update{}", extension(tests[0].path)));
  // A test that names no tool would have the whole suite's built.
  FileContent lines = {fmt::format("; RUN: true {}\n", join(toolsOf(tests), " "))};
  for (size_t index = 0; index < tests.size(); ++index)
    // One script that fails does not stop the others, and none leaves a change behind.
    if (const std::string_view name = baseName(tests[index].path);
        name.find_first_of("'%\n") == std::string_view::npos)
      lines.text += fmt::format(
          "; RUN: cp '%S/{0}' %t.old\n"
          "; RUN: python3 -B '%S/{1}' '%S/{0}' && cp '%S/{0}' %t.{2} || true\n"
          "; RUN: cp %t.old '%S/{0}'\n",
          name, fs::path(scriptOf(tests[index], tree)).lexically_relative(folder).string(), index);
  const std::string &script = tests[0].generatedBy;
  const RunResult &result = blame.experiment.capture(
      driver.with({.files = {{driver.check.path, lines}}}, "running " + script));
  if (!result.ranTest())
    return {{}, fmt::format("With {}, {}.", script, result.reason)};
  Remedy remedy;
  for (size_t index = 0; index < tests.size(); ++index) {
    const LitTest &test = tests[index];
    const auto text =
        result.leftovers.find(fmt::format("{}.tmp.{}", baseName(driver.check.path), index));
    if (text == result.leftovers.end())
      remedy.whyNone = fmt::format("{} failed; its output is in {}.", test.generatedBy, result.log);
    else if (text->second != test.text)
      remedy.files[test.path] =
          FileContent{text->second, tree.repository.entry(tree.commit, test.path).value().mode};
  }
  return remedy;
}

void updateBrokenTests(const Blame &blame, Explained &explained) {
  const Tree tree = treeOfBadEnd(blame);
  TestUpdate &update = blame.learned.update;
  Strings broken = {blame.trials.check.path};
  append(broken, explained.alsoBreaks);
  std::vector<LitTest> tests;
  for (const std::string &path : broken) {
    if (isIn(path, update.tests) || isIn(path, update.notUpdated) || !tree.has(path))
      continue;
    LitTest test = LitTest::parse(path, tree.read(path).value_or(""));
    if (test.generatedBy.empty())
      addOnce(update.handWritten, path);
    else if (scriptOf(test, tree).empty())
      update.notUpdated.push_back(path);
    else
      tests.push_back(std::move(test));
  }
  if (!tests.empty()) {
    announce(fmt::format("running the update scripts on {}", countOf(tests.size(), "test")));
    const Overlay files = regenerated(blame, tests, explained.notes);
    Strings changed;
    for (const auto &[path, content] : files)
      changed.push_back(path);
    auto passed = runTests(blame, blame.badEnd().with({.files = files}, "with updated tests"),
                           changed, blame.options.checkingSeconds);
    for (const LitTest &test : tests) {
      (passed[test.path] ? update.tests : update.notUpdated).push_back(test.path);
      if (passed[test.path])
        blame.learned.updatedFiles[test.path] = files.at(test.path);
    }
    Explanation saved;
    savePatch({blame.learned.updatedFiles}, tree, blame.commit().id, blame.options.results, saved);
    update.patch = saved.patch;
    update.patchBase = saved.patchBase;
    update.patchFile = saved.patchFile;
    update.commands = commandsToUpdate(update.tests, tree);
  }
  explained.update = update;
}

} // namespace culprit
