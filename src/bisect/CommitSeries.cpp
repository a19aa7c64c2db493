#include "bisect/CommitSeries.h"

#include "sys/Interrupt.h"

namespace culprit {

CommitSeries::CommitSeries(const RangeTrials &trials, Ranking ranking, CommitSeriesOptions options)
    : costs(trials, nullptr, options.prebuilt), trials(trials), ranking(std::move(ranking)),
      options(std::move(options)) {
  for (size_t position = trials.range.size(); position > 0 && testChangedAt == 0; --position)
    testChangedAt = trials.changesTest(position) ? position : 0;
}

std::vector<Candidate> CommitSeries::candidates(Experiment &experiment) {
  if (experiment.wasReproduced()) {
    // A resumed run must see the same costs, to take the same path.
    const Trial badEnd = trials.at(size());
    costs = RangeCosts(experiment.remember(badEnd, {"costs", trials.range.good().id}, [&] {
      const auto &graph = experiment.capture(badEnd, Capture::Graph).graph;
      return RangeCosts(trials, graph && graph->isWhole ? graph.get() : nullptr, options.prebuilt)
          .serialise();
    }));
  }
  std::vector<Candidate> candidates = rankedBy(ranking(experiment.question.failure));
  trace = [this, &experiment, made = std::optional<Trace>()]() mutable -> const Trace & {
    const bool canTrace =
        trials.check.runsTest() && experiment.question.failure.kind != FailureKind::Timeout;
    return made ? *made
                : made.emplace(
                      canTrace ? experiment.capture(trials.at(size()), Capture::Trace).trace : "");
  };
  if (options.filesNaming)
    readFilesNaming = [this, &experiment](std::string_view name) {
      Strings files = options.filesNaming(name);
      if (files.size() > 1)
        if (const auto graph = experiment.capture(trials.at(size()), Capture::Graph).graph;
            graph && graph->isWhole)
          std::erase_if(files, [&](const std::string &path) { return !graph->reads(path); });
      return files;
    };
  if (experiment.wasReproduced())
    weighByTrace(candidates, trials, experiment, trace);
  markRevertible(candidates);
  return candidates;
}

std::vector<Candidate> CommitSeries::candidatesFor(const std::vector<Suspect> &suspects) {
  std::vector<Candidate> candidates = rankedBy(suspects);
  markRevertible(candidates);
  return candidates;
}

std::vector<Candidate> CommitSeries::rankedBy(const std::vector<Suspect> &suspects) const {
  const CommitRange &range = trials.range;
  std::vector<Candidate> candidates(range.size() + 1, {1 / static_cast<double>(range.size())});
  for (const Suspect &suspect : suspects)
    if (const auto position = range.positionOf(suspect.commit.id))
      candidates[*position].suspicion = suspect.probability;
  for (size_t position = 1; position <= range.size(); ++position) {
    Candidate &candidate = candidates[position];
    candidate.unlikely = costs.isInert(position);
    candidate.inert = candidate.unlikely && !options.hasSetup;
    candidate.revertedAt = candidate.inert ? 0 : range.revertedAt(position);
  }
  return candidates;
}

void CommitSeries::markRevertible(std::vector<Candidate> &candidates) {
  // Trying a revert in memory takes milliseconds, which add up over a long range.
  constexpr size_t mostTried = 200;
  std::vector<size_t> positions;
  for (size_t position = 1; position <= size() && options.provesByRevert; ++position)
    if (!candidates[position].unlikely && candidates[position].revertedAt == 0)
      positions.push_back(position);
  std::ranges::stable_sort(positions, std::greater(),
                           [&](size_t position) { return candidates[position].suspicion; });
  positions.resize(std::min(positions.size(), mostTried));
  for (const size_t position : positions) {
    checkInterrupt();
    candidates[position].revertible = canRevert(position);
  }
}

bool CommitSeries::canRevert(size_t position) {
  // The lines that fail may be newer than the commit, and may never have passed with it.
  return !options.prebuilt && position > testChangedAt && trials.of({size(), {position}});
}

double CommitSeries::cost(const State &state) {
  constexpr double nearlyFree = 0.05;
  const bool absent = trials.check.hasTestFile() && trials.testAt(state.position).empty();
  return absent ? nearlyFree : costs.cost(state);
}

std::vector<size_t> CommitSeries::rewritersOf(size_t position) {
  return trials.range.rewritersOf(position, [&](const std::string &path) {
    return trials.isTestInput(path) || !(isDocumentation(path) || isPlainTest(path));
  });
}

bool CommitSeries::wasUndone(size_t position) {
  const auto undoingAt = [&](size_t at) {
    std::multiset<std::pair<std::string, std::string>> texts;
    const std::string &commit = trials.range[at].id;
    const auto files = filesOf(trials.repository, {commit, {trials.undoing({position})}});
    for (const LineEdit &edit : editsOf(trials.repository, commit, files.value_or(Overlay())))
      texts.emplace(edit.removed, edit.added);
    return texts;
  };
  // A later commit may merely have a line of the same text elsewhere in the file.
  return std::ranges::any_of(rewritersOf(position),
                             [&](size_t later) { return undoingAt(later) != undoingAt(position); });
}

bool CommitSeries::wasReverted(size_t position) {
  return std::ranges::any_of(rewritersOf(position), [&](size_t later) {
    const std::string &commit = trials.range[later].id;
    const auto files = filesOf(trials.repository, {commit, {trials.undoing({position})}});
    return files && editsOf(trials.repository, commit, *files).empty();
  });
}

std::vector<FileChange> CommitSeries::changesToCheck(size_t position) const {
  std::vector<FileChange> changes = trials.range.changes(position);
  // One object is compiled from one .cpp file.
  if (trials.check.target.ends_with(".o"))
    std::erase_if(changes, [&](const FileChange &change) {
      return extension(change.path) == ".cpp" && baseName(change.path) != stem(trials.check.target);
    });
  return changes;
}

bool CommitSeries::mayChange(const Trace &run, size_t position) const {
  return run.mayBeChangedBy(trials.repository, changesToCheck(position), [&](auto macro) {
    const Strings files = readFilesNaming ? readFilesNaming(macro) : Strings();
    return files.size() == 1 && trials.range.touches(position, files[0]);
  });
}

bool CommitSeries::mayHaveMattered(size_t position) { return mayChange(Trace(), position); }

bool CommitSeries::mayMatter(size_t position) {
  return trials.changesTest(position) ||
         (mayHaveMattered(position) && mayChange(trace(), position));
}

std::optional<Trial> CommitSeries::newTestOnParent(size_t position) {
  return trials.check.hasTestFile() ? std::optional(trials.testOnParent(position)) : std::nullopt;
}

std::optional<Trial> CommitSeries::trialOf(const State &state) {
  auto trial = trials.of(state);
  if (trial && state.sourcesOnly)
    for (const std::string &path : needHeaders[state.reverted[0]])
      std::erase(trial->source.edits.back().paths, path);
  return trial;
}

bool CommitSeries::mend(const State &state, const std::vector<Failure> &errors) {
  if (!state.sourcesOnly)
    return false;
  const Strings files = trialOf(state).value().source.edits.back().paths;
  const auto error =
      std::ranges::find_if(errors, [&](const Failure &one) { return isIn(one.file, files); });
  return error != errors.end() && files.size() > 1 &&
         needHeaders[state.reverted[0]].insert(error->file).second;
}

bool CommitSeries::inputsDiffer(const Trial &left, const Trial &right) {
  if (options.hasSetup || !left.after.empty() || !right.after.empty())
    return true;
  Strings paths;
  for (const FileChange &change :
       trials.repository.changes(left.source.commit, right.source.commit))
    paths.push_back(change.path);
  for (const Trial *trial : {&left, &right})
    for (const auto &[path, content] :
         filesOf(trials.repository, trial->source).value_or(Overlay()))
      paths.push_back(path);
  // Only a file that is compiled is known to reach the test through the programs alone.
  return std::ranges::any_of(paths, [&](const std::string &path) {
    return extension(path) != ".cpp" || isInTestFolder(path) || trials.isTestInput(path) ||
           contains(trials.test.text, baseName(path));
  });
}

std::optional<StaleOutput> CommitSeries::findStaleOutput(Experiment &experiment) {
  return culprit::findStaleOutput(trials, experiment);
}

} // namespace culprit
