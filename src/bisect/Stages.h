#pragma once

#include "bisect/Bisection.h"
#include "bisect/CommitSeries.h"
#include "bisect/Jobs.h"
#include "explain/Explain.h"

namespace culprit {

struct Transplanted;

/// One search of one range.
struct Searched {
  RangeTrials trials;
  Conclusion conclusion;
  /// Where a number was bisected: its change at the guilty position.
  std::optional<KeptChange> change;

  size_t position() const { return conclusion.result.positions.at(0); }
};

/// What the earlier failures of the same build have shown. It is tried first for the next.
struct Lessons {
  /// Of the request's range.
  std::vector<SearchResult> proven;
  /// The last verdict that was reached on the user's built commit instead, or null.
  std::shared_ptr<const Transplanted> transplanted;
  bool hasBuiltBadEnd = false;
  /// By guilty commit.
  std::map<std::string, Learned> learned;
  /// How many more of the tests that fail alike may get a search of their own.
  int searchesLeft = 0;
};

/// One failure on its way through the stages.
struct Case {
  const Request &request;
  const Job &job;
  Experiment &experiment;
  Lessons &lessons;
  /// The search that the latest stage has left to be explained, or null.
  std::shared_ptr<const Searched> latest;

  const BisectOptions &options() const { return request.options; }
  bool ended(Status status) const { return latest && latest->conclusion.result.status == status; }
  /// The job's check across a range. From now on the experiment knows its names there.
  RangeTrials trialsOf(const CommitRange &range,
                       const std::optional<Replayed> &replayed = {}) const;
  /// The trials must outlive it.
  CommitSeries seriesOf(const RangeTrials &trials, bool isRanked = true) const;
  /// `options` may name states to begin with, and a budget.
  std::shared_ptr<const Searched> search(RangeTrials trials, BisectionOptions options = {}) const;
  /// What further work on a verdict may take: as long as its search did, or a few minutes.
  double spareSeconds() const;
};

struct StageResult {
  /// A search that takes the place of the latest one, or null.
  std::shared_ptr<const Searched> search;
  /// Writes what the stage has found into the verdict, once all have run. May be empty.
  std::function<void(Verdict &)> describe;
};

/// For a stage whose search is the whole answer so far.
StageResult answeredBy(const std::shared_ptr<const Searched> &search, const Case &at);

/// One step from a failure to its verdict. Each is a file in stages/, and a row of the table in
/// Stages.cpp.
struct Stage {
  bool (*applies)(const Case &);
  StageResult (*run)(const Case &);
};

extern const Stage beforeRangeStage;
extern const Stage explainStage;
extern const Stage extendStage;
extern const Stage goneStage;
extern const Stage isolateStage;
extern const Stage measureStage;
extern const Stage mergeStage;
extern const Stage otherFailuresStage;
extern const Stage rangeStage;
extern const Stage restateStage;
extern const Stage sharedStage;
extern const Stage transplantStage;

/// Takes each job through the stages. They share the executor, and so the states that it has built.
/// After an interruption, or trouble of the machine's, that job and the rest are `interrupted`.
Answers decide(const Request &request, const std::vector<Job> &jobs, Executor &executor,
               Journal &journal);

/// Gives the failures that got no search the commit on whose two sides they were seen to differ,
/// and all that one commit broke the same update of its tests.
void shareAmongFailures(const Tree &badEnd, const Rules &rules, std::vector<Finding> &findings);

CommitSeriesOptions seriesOptionsOf(const BisectOptions &options);
/// What a search says by itself, with its commits named and its notes.
Verdict verdictOf(const Searched &searched, const Case &at);
/// Says where in the range each probe stands.
void placeProbes(const CommitRange &range, std::vector<ProbeRecord> &probes);

} // namespace culprit
