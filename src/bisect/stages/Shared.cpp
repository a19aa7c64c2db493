// A test that fails like an earlier one has its verdict, if it passes the same control.

#include "bisect/Stages.h"

namespace culprit {
namespace {

StageResult shareVerdict(const Case &at) {
  const RangeTrials trials = at.trialsOf(at.request.range);
  CommitSeries series(trials, {}, seriesOptionsOf(at.options()));
  for (const SearchResult &other : at.lessons.proven) {
    const bool revertCounts = series.canRevert(other.positions[0]) && other.revertHelps == true;
    // Where a second commit is in play, this test needs a search of its own.
    if (other.proof == Proof::Added || other.difference < 1 || other.superseded != 0 ||
        other.with != 0 || !other.stillFailing.empty() || !other.later.empty() ||
        (other.proof == Proof::Revert && !revertCounts))
      continue;
    const auto [passing, failing] = other.sides(trials.range.size());
    Conclusion own = {other, trials.of(passing).value(), trials.of(failing).value()};
    own.result.confidence = 0;
    own.result.revertHelps.reset();
    const ControlResult control = runControl(at.experiment, own.passing, own.failing, 1);
    own.control = control.sides;
    if (control.holds)
      return answeredBy(std::make_shared<Searched>(Searched{trials, own}), at);
  }
  return {};
}

} // namespace

constexpr Stage sharedStage = {[](const Case &at) { return at.job.isAlike; }, shareVerdict};

} // namespace culprit
