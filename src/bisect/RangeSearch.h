#pragma once

#include "bisect/Verdicts.h"

namespace culprit {

/// Searches ranges of commits for the failures of one build, and turns what it finds into
/// verdicts. What it learns of one failure is tried first for the next.
class RangeSearch {
public:
  explicit RangeSearch(const Verdicts &given) : given(given) {}

  /// `options` may name states to begin with, and a budget.
  Conclusion conclude(const RangeTrials &trials, const Finding &finding, Experiment &experiment,
                      BisectionOptions options = {});
  /// With the cause, the hunks, the patch and the notes.
  Verdict verdictOn(const Conclusion &conclusion, const RangeTrials &trials, const Finding &finding,
                    Experiment &experiment);
  /// The verdict of an earlier test, where this one passes the same control.
  std::optional<Verdict> share(const Job &job, Experiment &experiment);

  const Verdicts &given;

private:
  std::vector<Suspect> rank(const RangeTrials &trials, const Finding &finding,
                            const Failure &shown) const;
  void explainOrGoInside(const Conclusion &conclusion, const RangeTrials &trials,
                         const Finding &finding, Experiment &experiment, Verdict &verdict);
  void explainBlame(const Conclusion &conclusion, const RangeTrials &trials, Experiment &experiment,
                    Verdict &verdict);

  /// Of the given range.
  std::vector<SearchResult> proven;
  /// By guilty commit: its hunks, and the folders whose other tests have been run.
  std::map<std::string, std::vector<GuiltyHunk>> hunks;
  std::set<std::pair<std::string, std::string>> foldersRun;
};

/// Tells the experiment what the range does to its test's name.
void follow(const RangeTrials &trials, Experiment &experiment);
/// Notes where the verdict's commits and probes stand in the range that was searched.
void placeInRange(Verdict &verdict, const CommitRange &range);
/// What further work on a verdict may take: as long as its search did, or a few minutes.
double spareSeconds(const Experiment &experiment);

} // namespace culprit
