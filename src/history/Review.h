#pragma once

#include "culprit/model/Report.h"
#include "history/Episode.h"
#include "history/TestSources.h"

namespace culprit {

/// What a problem's stored verdict has not been checked against.
struct Unchecked {
  /// The tests that show it now, all of them, and whether any began to after the verdict.
  Strings tests;
  bool hasNewTest = false;
  /// The builders that turned red after the verdict.
  Strings builders;
};

/// Works out where each problem stands, from the recorded builds alone. So the order in which they
/// were recorded, and how often a run was killed, make no difference.
class Review {
public:
  Review(const Context &context, History &history, Precedes precedes);

  /// Every problem that is open, or was fixed since the last report, by impact.
  std::vector<Finding> findings();

  /// After their configurations have changed.
  void reloadBuilders();

  /// The builders on which the problem is open, and those that have built its commits without it.
  std::vector<const SweptBuilder *> redBuilders(const Problem &problem) const;
  std::vector<const SweptBuilder *> greenBuilders(const Problem &problem);

  /// Of a problem that `findings` returned.
  const Unchecked &uncheckedOf(const Problem &problem) const { return unchecked.at(problem.id); }

  /// Each builder's last builds.
  std::vector<BuilderRow> grid();

private:
  const std::vector<StoredBuild> &buildsOf(Id builder);
  std::vector<Episode> episodesOf(const StoredProblem &problem);
  Finding review(Id id);
  /// Drops a verdict that no longer speaks of the problem, and notes what is new to one that does.
  void reviewVerdict(StoredProblem &stored, const Problem &problem,
                     const std::vector<Episode> &episodes);

  const Context &context;
  History &history;
  TestSources sources;
  Precedes precedes;
  Id reportedThrough;
  std::map<Id, SweptBuilder> builders;
  std::map<Id, std::vector<StoredBuild>> builds;
  /// By problem, the builders on which it is open.
  std::map<Id, std::vector<const SweptBuilder *>> red;
  std::map<Id, Unchecked> unchecked;
};

/// Those that need action first, by how many bots and tests they hit.
void sortByImpact(std::vector<Finding> &findings);

/// Lets a bisection's "flaky" correct the state that the builds suggested.
void applyVerdict(Finding &finding);

/// Lets what an owner has said take the place of the verdict.
void applyMark(const Mark &mark, Finding &finding);

} // namespace culprit
