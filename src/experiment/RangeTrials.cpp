#include "experiment/RangeTrials.h"

#include "text/Display.h"

namespace culprit {

RangeTrials::RangeTrials(Repository opened, const CommitRange &range, Check wanted,
                         const Failure &failure, std::optional<std::string> pinnedText)
    : repository(std::move(opened)), range(range), check(std::move(wanted)),
      renamed(pinnedText ? RenamedCheck{std::vector(range.size() + 1, check)}
                         : followRenames(repository, range, check, failure)),
      pinned(std::move(pinnedText)) {
  if (check.kind == Check::Kind::UnitTest && !failure.file.empty())
    testFiles = range.namesOf(failure.file);
  if (check.kind != Check::Kind::LitTest)
    return;
  test = LitTest::parse(
      check.path, pinned ? *pinned : repository.read(range.bad().id, check.path).value_or(""));
  namedFiles = test.namedFiles();
  for (size_t position = 0; position <= range.size(); ++position) {
    const std::string &name = testAt(position);
    addOnce(testFiles, name);
    // An older text of the test may have read other files.
    if (!pinned && position < range.size() && range.touches(position + 1, name))
      append(namedFiles,
             LitTest::parse(name, repository.read(range[position].id, name).value_or(""))
                 .namedFiles());
  }
}

Trial RangeTrials::at(size_t position) const {
  Trial trial = {.source = {range[position].id}, .check = renamed.checks[position]};
  if (pinned)
    trial.testFiles[check.path] = FileContent{*pinned};
  return trial;
}

std::optional<Trial> RangeTrials::of(const State &state) const {
  Trial trial = at(state.position);
  Strings reverted;
  for (const size_t position : state.reverted)
    reverted.push_back(range.changer(position).id);
  const bool picks = range.isBackwards() && !reverted.empty();
  if (picks) {
    std::ranges::reverse(reverted);
    trial.experiment = "with " + (reverted.size() == 1 ? shortId(reverted[0])
                                                       : countOf(reverted.size(), "commit"));
  }
  auto source = (picks ? withPicks : withReverts)(repository, trial.source.commit, reverted);
  if (!source)
    return std::nullopt;
  trial.source = std::move(*source);
  if (state.sourcesOnly) {
    std::erase_if(trial.source.patched, [&](const auto &file) {
      return extension(file.first) != ".cpp" || !file.second ||
             !repository.entry(trial.source.commit, file.first);
    });
    trial.experiment += picks ? " in its .cpp files" : "in its .cpp files";
  }
  // The revert may undo the rename of the file that does not compile.
  if (const auto file = trial.source.patched.find(check.path);
      check.kind == Check::Kind::Build && file != trial.source.patched.end() && !file->second)
    trial.check = renamed.checks[state.reverted.front() - 1];
  return trial;
}

Trial RangeTrials::testOnParent(size_t position) const {
  Trial trial = at(position);
  trial.source = {range[position - 1].id};
  trial.experiment = "with the next commit's test";
  Strings files = {trial.check.path};
  for (const FileChange &change : range.changes(position))
    if (isTestInput(change.path))
      files.push_back(change.path);
  trial.useTestOf(repository, range[position].id, files);
  return trial;
}

bool RangeTrials::isTestInput(const std::string &path) const {
  if (isIn(path, testFiles))
    return !pinned;
  if (check.kind != Check::Kind::LitTest)
    return false;
  const size_t inputs = path.find("/Inputs/");
  const auto isAboveTest = [&](std::string_view folder) {
    return std::ranges::any_of(testFiles, [&](auto &name) { return isUnder(name, folder); });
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
    const bool isTest = check.kind == Check::Kind::LitTest && isIn(change.path, testFiles);
    return isTestInput(change.path) &&
           !(isTest && dirName(testAt(position - 1)) == dirName(testAt(position)) &&
             textAt(position - 1) == textAt(position));
  });
}

} // namespace culprit
