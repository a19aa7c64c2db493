// What a patch that ends the failure does to the other targets and tests.

#include "explain/Causes.h"

#include "locate/Outline.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// An edit among a function's statements, which calls nothing new, cannot stop another target from
/// compiling or linking.
bool mayStopOtherTargets(const LineEdit &edit, const std::string &text) {
  static const Regex call(R"([\w:]+\()");
  if (isPlainTest(edit.path) || isDocumentation(edit.path))
    return false;
  if (edit.wholeFile || !isSourceFile(edit.path) || !extension(edit.path).starts_with(".c"))
    return true;
  const std::string code = withoutComments(text);
  const std::string added = withoutComments(edit.added);
  if (trim(added) == trim(withoutComments(edit.removed)))
    return false;
  for (const Match &match : call.searchAll(added))
    if (!contains(code, match[0]))
      return true;
  const int end = edit.line + static_cast<int>(splitLines(edit.removed).size());
  return std::ranges::none_of(outlineOf(text), [&](const Definition &around) {
    return around.isFunction && around.firstLine < edit.line && end <= around.lastLine &&
           code.find('{', offsetOfLine(code, around.firstLine)) < offsetOfLine(code, edit.line);
  });
}

/// The functions that a file names before the patch, and not after it.
Strings namesRemovedBy(const Overlay &files, const Tree &tree) {
  static const Regex function(R"((\w{4,})\()");
  Strings names;
  for (const LineEdit &edit : editsOf(tree.repository, tree.commit, files)) {
    if (!isSourceFile(edit.path) || isPlainTest(edit.path) ||
        !mayStopOtherTargets(edit, tree.read(edit.path).value_or("")))
      continue;
    const std::string removed = withoutComments(edit.removed);
    const std::string after = withoutComments(files.at(edit.path).value_or(FileContent()).text);
    for (const Match &match : function.searchAll(removed))
      if (!contains(after, match[0]))
        addOnce(names, match[1]);
  }
  return names;
}

/// A hint on the files that still name what the patch removes, or "".
std::string warnOfUsers(const Overlay &files, const Tree &tree) {
  constexpr size_t mostNames = 5;
  // A name that many files have was only called by the removed lines.
  constexpr size_t mostUsers = 3;
  constexpr double seconds = 10;
  Strings names = namesRemovedBy(files, tree);
  // In a partial clone, the search would fetch every file.
  names.resize(tree.repository.promisorRemote().empty() ? std::min(names.size(), mostNames) : 0);
  for (const std::string &name : names) {
    Strings users;
    for (const std::string &line :
         split(tree.repository.gitWithin(seconds,
                                         {"grep", "-lwF", "-e", name, tree.commit, "--", "*.cpp"}),
               "\n"))
      if (const std::string path = line.substr(line.find(':') + 1);
          !files.contains(path) && !isPlainTest(path))
        users.push_back(path);
    if (!users.empty() && users.size() <= mostUsers)
      return fmt::format("It takes out '{}', which is still named in {}.", name, join(users, ", "));
  }
  return "";
}

class PatchCheck {
public:
  PatchCheck(const Blame &blame, const Overlay &files)
      : blame(blame), badEnd(blame.trials.range.bad().id), checked{files} {}

  CheckedPatch run() {
    buildOtherTargets();
    if (checked.breaks.empty())
      runOtherTests();
    checked.checks = join(sentences, " ");
    return checked;
  }

private:
  Trial patched(const Overlay &files) const {
    return blame.badEnd().with({.files = files}, "with the patch");
  }

  const RunResult &build(Trial trial, Check check) const {
    trial.check = std::move(check);
    return blame.experiment.capture(trial);
  }

  void buildOtherTargets() {
    constexpr size_t mostCompared = 5;
    const Repository &repository = blame.repository();
    if (std::ranges::none_of(editsOf(repository, badEnd, checked.files), [&](auto &edit) {
          return mayStopOtherTargets(edit, repository.read(badEnd, edit.path).value_or(""));
        }))
      return;
    if (!affordsWholeBuild(blame)) {
      sentences.emplace_back("It changes code that other targets may use, and those were not "
                             "built, so build them before you commit it.");
      addOnce(sentences, warnOfUsers(checked.files, {repository, badEnd}));
      return;
    }
    const RunResult &all = build(patched(checked.files), {&buildCheck});
    Strings compared;
    for (const Failure &failure : all.failures) {
      const auto check = checkFor(failure, nullptr, blame.rules);
      if (!check || check->target.empty() || isIn(check->target, compared) ||
          compared.size() == mostCompared)
        continue;
      compared.push_back(check->target);
      if (build(blame.badEnd(), *check).kind == RunResult::Kind::Passed)
        checked.breaks.push_back("the build of " + check->target);
    }
    if (checked.breaks.empty())
      sentences.emplace_back(all.kind == RunResult::Kind::Passed
                                 ? "Every default target builds with it."
                                 : "Some other targets do not build, with or without it.");
  }

  Strings testsOfCommit() const {
    Strings paths;
    for (const FileChange &change : blame.trials.range.changes(blame.position))
      if (isPlainTest(change.path) && !contains(change.path, "/Inputs/") &&
          change.path != blame.trials.check.path && blame.repository().entry(badEnd, change.path))
        paths.push_back(change.path);
    return paths;
  }

  void runOtherTests() {
    const Strings changed = testsOfCommit();
    Strings tests = affordableTests(blame, badEnd, changed);
    const double moreSeconds = tests.empty() ? 0 : blame.options.checkingSeconds / 3;
    for (const std::string &test : neighboursOf(blame, blame.badEnd()))
      addOnce(tests, test);
    const auto passed = runTests(blame, patched(checked.files), tests, moreSeconds);
    const auto keep = [&](const std::map<std::string, bool> &results, bool wanted) {
      std::erase_if(tests, [&](const std::string &test) {
        return !results.contains(test) || results.at(test) != wanted;
      });
    };
    keep(passed, false);
    const size_t failing = tests.size();
    keep(runTests(blame, blame.badEnd(), tests, moreSeconds), true);
    const size_t failingAnyway = failing - tests.size();
    // A second run keeps most flaky tests from counting against the patch.
    keep(runTests(blame, patched(checked.files), tests, moreSeconds), false);
    if (!tests.empty() && !extendTo(tests, moreSeconds)) {
      checked.breaks = tests;
      return;
    }
    if (!passed.empty())
      sentences.push_back(fmt::format(
          "With it, lit passes {} of {} that the commit changed or that stand beside this one{}.",
          passed.size() - failingAnyway, countOf(passed.size(), "other test"),
          failingAnyway > 0 ? "; the rest fail without it too" : ""));
    sayWhatWasNotRun(
        std::ranges::count_if(changed, [&](auto &test) { return !passed.contains(test); }));
  }

  void sayWhatWasNotRun(size_t changedTests) {
    if (changedTests > 0)
      sentences.push_back(fmt::format("It was not tried on {} that the commit changed.",
                                      countOf(changedTests, "test")));
    if (std::ranges::any_of(blame.trials.range.changes(blame.position), [&](auto &change) {
          return contains(change.path, "unittests/") &&
                 !isUnder(change.path, blame.trials.check.path);
        }))
      sentences.emplace_back("It was not tried on the unit tests that the commit changed.");
  }

  /// Does to the tests what the patch does to the code. False where they do not all pass then.
  bool extendTo(const Strings &tests, double moreSeconds) {
    const CommitRange &range = blame.trials.range;
    Overlay older;
    for (const std::string &test : tests) {
      older[test] = contentAt(blame.repository(), range[blame.position - 1].id, test);
      if (!older[test] || !range.touches(blame.position, test))
        return false;
    }
    Overlay files = checked.files;
    if (!carryOnto(blame.repository(), badEnd, blame.commit().id, older, files))
      return false;
    auto passed = runTests(blame, patched(files), tests, moreSeconds);
    if (!std::ranges::all_of(tests, [&](const std::string &test) { return passed[test]; }))
      return false;
    checked.files = std::move(files);
    sentences.push_back(
        fmt::format("It also {} the commit's changes to {}, which would fail otherwise.",
                    range.isBackwards() ? "makes" : "undoes",
                    tests.size() == 1 ? tests[0] : countOf(tests.size(), "test")));
    return true;
  }

  const Blame &blame;
  std::string badEnd;
  CheckedPatch checked;
  Strings sentences;
};

} // namespace

CheckedPatch checkPatch(const Blame &blame, const Overlay &files) {
  const bool onlyOwnTest = blame.trials.check.hasTestFile() && files.size() == 1 &&
                           files.contains(blame.trials.check.path);
  if (files.empty() || onlyOwnTest)
    return {files};
  const std::string text = patchText(blame.repository(), blame.trials.range.bad().id, files);
  if (!blame.learned.patches.contains(text))
    blame.learned.patches.emplace(text, PatchCheck(blame, files).run());
  return blame.learned.patches.at(text);
}

} // namespace culprit
