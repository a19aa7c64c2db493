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

/// What holds for another test that passed on one side of the proof and failed on the other.
Verdict verdictForOtherTest(const Verdict &proven) {
  Verdict verdict = {.status = Status::Found,
                     .commits = proven.commits,
                     .proof = proven.proof,
                     .notes = {"This test got no search of its own. It failed, passed and failed "
                               "again on the two sides of another test's proof."},
                     .rangeSize = proven.rangeSize,
                     .positions = proven.positions,
                     .accused = proven.accused,
                     .upstream = proven.upstream,
                     .byResolution = proven.byResolution,
                     .laterUnchecked = proven.laterUnchecked};
  verdict.update = proven.update;
  return verdict;
}

/// A later failure's update has all that the earlier ones of its commit had.
void takeLaterUpdate(const Verdict &later, Verdict &verdict) {
  if (later.update && verdict.update && later.guiltyCommit() != nullptr &&
      verdict.guiltyCommit() != nullptr && later.guiltyCommit()->id == verdict.guiltyCommit()->id &&
      later.update->patch.size() >= verdict.update->patch.size() &&
      std::ranges::all_of(verdict.update->tests,
                          [&](auto &test) { return isIn(test, later.update->tests); }) &&
      later.update->handWritten.size() >= verdict.update->handWritten.size())
    verdict.update = later.update;
}

} // namespace

constexpr Stage sharedStage = {[](const Case &at) { return at.job.isAlike; }, shareVerdict};

void shareAmongFailures(const Tree &badEnd, const Rules &rules, std::vector<Finding> &findings) {
  std::vector<Verdict *> verdicts;
  for (Finding &finding : findings)
    if (finding.verdict)
      verdicts.push_back(&*finding.verdict);
  std::map<std::string, const Verdict *> breakers;
  for (Verdict *verdict : verdicts) {
    for (const Verdict *other : verdicts)
      if (other != verdict)
        takeLaterUpdate(*other, *verdict);
    for (const std::string &test : verdict->alsoBreaks)
      if (verdict->status == Status::Found && verdict->failureRate == 0 &&
          verdict->builtCommit.empty())
        breakers.emplace(test, verdict);
  }
  for (Finding &finding : findings)
    if (!finding.verdict && !finding.failure.test.empty() && !breakers.empty())
      if (const auto breaker = breakers.find(findTest(badEnd, rules, finding.failure.test));
          breaker != breakers.end())
        finding.verdict = verdictForOtherTest(*breaker->second);
}

} // namespace culprit
