#pragma once

#include "search/Planner.h"

namespace culprit {

/// A position after a guilty commit at which its failure is gone, or may be.
struct Fix {
  /// 0 for none.
  size_t position = 0;
  Tally tally;
  /// False where it could not be tested.
  bool isProven = false;
};

/// A commit is not why the bad end fails if the failure is absent at any later point, as when it
/// was mended, or takes a second commit. This looks at a revert, at changes to the same lines,
/// before each later commit that may matter, and where the failure's details become the bad end's.
/// What it learns on the way is added to `found`.
Fix findFix(SearchResult &found, const std::vector<Candidate> &candidates,
            const std::vector<Probed> &probed, double secondsSpent, Oracle &oracle,
            const SearchOptions &options);

/// The rest of a range after a commit that breaks the test or the build, with that commit reverted
/// all along it. Its position 0 is that commit's parent.
class RestOfRange : public Oracle {
public:
  RestOfRange(Oracle &whole, size_t guilty, bool takesAnyFailure)
      : whole(whole), guilty(guilty), takesAnyFailure(takesAnyFailure) {}

  State inWhole(const State &state) const;
  std::vector<Candidate> candidatesFrom(const std::vector<Candidate> &all) const;

  Observation run(const State &state) override;
  /// The guilty commit has to stay reverted whole, so no part of another is on offer.
  double cost(const State &state) override { return whole.cost(inWhole(state)); }
  bool canRevert(size_t position) override { return whole.canRevert(guilty + position); }
  void finished(const State &state, size_t left) override { whole.finished(inWhole(state), left); }

private:
  Oracle &whole;
  size_t guilty;
  bool takesAnyFailure;
};

} // namespace culprit
