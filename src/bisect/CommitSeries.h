#pragma once

#include "bisect/RangeCosts.h"
#include "bisect/Series.h"
#include "culprit/model/Report.h"
#include "locate/Trace.h"

namespace culprit {

struct CommitSeriesOptions {
  /// A passing revert may be the proof.
  bool provesByRevert = true;
  /// The tools come from --prebuilt, so a revert would take a build that nothing else needs.
  bool prebuilt = false;
  /// --setup may read any file, so no commit is excluded.
  bool hasSetup = false;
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
  bool mayMatter(size_t position) override;
  std::optional<Trial> newTestOnParent(size_t position) override;
  bool mend(const State &state, const std::vector<Failure> &errors) override;
  bool inputsDiffer(const Trial &left, const Trial &right) override;
  std::optional<StaleOutput> findStaleOutput(Experiment &experiment) override;

  std::vector<Candidate> candidatesFor(const std::vector<Suspect> &suspects);

  RangeCosts costs;

private:
  std::vector<Candidate> rankedBy(const std::vector<Suspect> &suspects) const;
  void markRevertible(std::vector<Candidate> &candidates);

  const RangeTrials &trials;
  Ranking ranking;
  CommitSeriesOptions options;
  /// Of the bad end, and empty where there can be none. It is made when it is first asked for.
  std::function<const Trace &()> trace;
  /// The last position that changes the test, or 0.
  size_t testChangedAt = 0;
  /// By position: the .cpp files that cannot be reverted without the commit's headers.
  std::map<size_t, std::set<std::string>> needHeaders;
};

} // namespace culprit
