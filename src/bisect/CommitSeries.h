#pragma once

#include "bisect/Series.h"
#include "build/BuildGraph.h"
#include "culprit/model/Report.h"
#include "locate/Trace.h"

namespace culprit {

/// Which commits of a range can matter to a check, and what building each state would take.
class RangeCosts {
public:
  /// Without a `graph`, it goes by kind of file alone. `prebuilt` tools cost nothing.
  RangeCosts(const RangeTrials &trials, const BuildGraph *graph, bool prebuilt);
  /// From what `serialise` returned.
  explicit RangeCosts(const std::string &text);
  std::string serialise() const;

  /// It changes no input of the tools, the test or lit, leaving aside what --setup may read.
  /// Anything uncertain is an input.
  bool isInert(size_t position) const { return inert.at(position); }
  double cost(const State &state);
  /// The compiler cache now holds this state.
  void markBuilt(const State &state);

private:
  /// What a change of the file makes stale. Adds to `seconds` where it has to guess.
  std::vector<size_t> commandsFor(const std::string &path, const BuildGraph *graph, bool prebuilt);
  void sweepFrom(size_t built);

  std::vector<bool> inert;
  /// By position: the commands that the commit makes stale, as indices into `seconds`.
  std::vector<std::vector<size_t>> commands;
  /// Those of them that its edits to .cpp files do, where a graph says so.
  std::vector<std::vector<size_t>> sourceCommands;
  std::vector<double> seconds;
  /// Linking and testing.
  double overhead = 1;
  std::vector<double> compileSeconds;
  std::set<size_t> revertedBefore;
};

struct CommitSeriesOptions {
  /// A passing revert may be the proof.
  bool provesByRevert = true;
  /// The tools come from --prebuilt, so a revert would take a build that nothing else needs.
  bool prebuilt = false;
  /// --setup may read any file, so no commit is excluded.
  bool hasSetup = false;
  /// The bad end's sources that have a name. One that has it more than once is listed twice.
  std::function<Strings(std::string_view)> filesNaming;
};

/// A range of commits, ranked, and priced by the build of its bad end.
class CommitSeries : public Series {
public:
  /// Ranks the range by the failure as it is known.
  using Ranking = std::function<std::vector<Suspect>(const Failure &)>;

  CommitSeries(const RangeTrials &trials, Ranking ranking, CommitSeriesOptions options);

  size_t size() const override { return trials.range.size(); }
  std::optional<Trial> trialOf(const State &state) override;
  std::vector<Candidate> candidates(Experiment &experiment) override;
  bool canRevert(size_t position) override;
  double cost(const State &state) override;
  void markBuilt(const State &state) override { costs.markBuilt(state); }
  std::vector<size_t> rewritersOf(size_t position) override;
  bool wasUndone(size_t position) override;
  bool wasReverted(size_t position) override;
  bool mayMatter(size_t position) override;
  bool mayHaveMattered(size_t position) override;
  std::optional<Trial> newTestOnParent(size_t position) override;
  bool mend(const State &state, const std::vector<Failure> &errors) override;
  bool inputsDiffer(const Trial &left, const Trial &right) override;
  std::optional<StaleOutput> findStaleOutput(Experiment &experiment) override;

  std::vector<Candidate> candidatesFor(const std::vector<Suspect> &suspects);

  RangeCosts costs;

private:
  std::vector<Candidate> rankedBy(const std::vector<Suspect> &suspects) const;
  std::vector<FileChange> changesToCheck(size_t position) const;
  bool mayChange(const Trace &run, size_t position) const;
  void markRevertible(std::vector<Candidate> &candidates);

  const RangeTrials &trials;
  Ranking ranking;
  CommitSeriesOptions options;
  /// Of the bad end, and empty where there can be none. It is made when it is first asked for.
  std::function<const Trace &()> trace;
  /// What `options.filesNaming` gives, without the files that the bad end's build does not read.
  std::function<Strings(std::string_view)> readFilesNaming;
  /// The last position that changes the test, or 0.
  size_t testChangedAt = 0;
  /// By position: the .cpp files that cannot be reverted without the commit's headers.
  std::map<size_t, std::set<std::string>> needHeaders;
};

/// Traces the test at the bad end, and moves suspicion to the commits that change what it ran.
/// Where it cannot be traced, nothing changes.
void weighByTrace(std::vector<Candidate> &candidates, const RangeTrials &trials,
                  Experiment &experiment, const std::function<const Trace &()> &trace);

} // namespace culprit
