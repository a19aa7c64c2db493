#include "experiment/RangeTrials.h"

#include "text/Display.h"

namespace culprit {

RangeTrials::RangeTrials(Repository opened, CommitRange commits, Check wanted,
                         const Failure &failure, std::optional<Pin> pin,
                         std::optional<Replayed> replayed)
    : repository(std::move(opened)), range(std::move(commits)), check(std::move(wanted)),
      renamed(pin ? RenamedCheck(range.size() + 1, check)
                  : RenamedCheck(repository, range, check, failure)),
      pinned(std::move(pin)), replayed(std::move(replayed)) {
  if (!check.hasTestFile())
    return;
  addOnce(renamed.testFiles, check.path);
  test = LitTest::parse(check.path,
                        pinned.value_or(Pin{range.bad().id}).textOf(repository, check.path));
  namedFiles = test.namedFiles();
  // An older text of the test may have read other files.
  for (size_t position = 0; !pinned && position < range.size(); ++position)
    if (const std::string &name = testAt(position); range.touches(position + 1, name))
      append(namedFiles,
             LitTest::parse(name, repository.read(range[position].id, name).value_or(""))
                 .namedFiles());
}

Trial RangeTrials::at(size_t position) const {
  const Trial trial = {.source = {range[position].id, {}, replayed},
                       .check = renamed.checks[position]};
  return pinned ? trial.with(pinned->editFor(check.path), "") : trial;
}

Edit RangeTrials::undoing(const std::vector<size_t> &positions) const {
  Edit edit = {range.isBackwards() ? Edit::Kind::Pick : Edit::Kind::Revert};
  for (const size_t position : positions)
    edit.commits.insert(range.isBackwards() ? edit.commits.begin() : edit.commits.end(),
                        range.changer(position).id);
  return edit;
}

std::optional<Trial> RangeTrials::of(const State &state) const {
  Trial trial = at(state.position);
  if (state.reverted.empty())
    return trial;
  Edit edit = undoing(state.reverted);
  const auto files = filesOf(repository, {trial.source.commit, {edit}});
  if (!files)
    return std::nullopt;
  Strings words;
  if (const Strings &ids = edit.commits; range.isBackwards())
    words = {"with", ids.size() == 1 ? shortId(ids[0]) : countOf(ids.size(), "commit")};
  addOnce(words, state.sourcesOnly ? "in its .cpp files" : "");
  for (const auto &[path, content] : *files) {
    if (state.sourcesOnly && extension(path) == ".cpp" && content &&
        repository.entry(trial.source.commit, path))
      edit.paths.push_back(path);
    // The revert may undo the rename of the file that does not compile.
    if (!state.sourcesOnly && !check.runsTest() && path == check.path && !content)
      trial.check = renamed.checks[state.reverted.front() - 1];
  }
  return state.sourcesOnly && edit.paths.empty()
             ? std::nullopt
             : std::optional(trial.with(edit, join(words, " ")));
}

Trial RangeTrials::testOnParent(size_t position) const {
  Trial trial = at(position);
  trial.source.commit = range[position - 1].id;
  Edit edit = {Edit::Kind::Restore, {range[position].id}, {trial.check.path}};
  for (const FileChange &change : range.changes(position))
    addOnce(edit.paths, isTestInput(change.path) ? change.path : "");
  return trial.with(edit, "with the next commit's test");
}

bool RangeTrials::isTestInput(const std::string &path) const {
  if (isIn(path, renamed.testFiles))
    return !pinned;
  if (!check.hasTestFile())
    return false;
  const size_t inputs = path.find("/Inputs/");
  const auto isAboveTest = [&](std::string_view folder) {
    return std::ranges::any_of(renamed.testFiles,
                               [&](auto &name) { return isUnder(name, folder); });
  };
  return (baseName(path).starts_with("lit.") && isAboveTest(dirName(path))) ||
         (inputs != std::string::npos && isAboveTest(path.substr(0, inputs))) ||
         std::ranges::any_of(namedFiles,
                             [&](const std::string &named) { return isUnder(path, named); }) ||
         // An #include names its file without %S.
         (isInTestFolder(path) && contains(test.text, baseName(path)));
}

bool RangeTrials::changesTest(size_t position) const {
  // Even what looks like a comment may be code, a directive, or shift a line number.
  const auto textAt = [&](size_t at) {
    return repository.entry(range[at].id, testAt(at)).value_or(TreeEntry()).id;
  };
  return std::ranges::any_of(range.changes(position), [&](const FileChange &change) {
    const bool isTest = check.hasTestFile() && isIn(change.path, renamed.testFiles);
    return isTestInput(change.path) &&
           !(isTest && dirName(testAt(position - 1)) == dirName(testAt(position)) &&
             textAt(position - 1) == textAt(position));
  });
}

} // namespace culprit
