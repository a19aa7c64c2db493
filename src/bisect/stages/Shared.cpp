// A test that fails like an earlier one has its verdict, if it passes the same control.

#include "bisect/stages/Shared.h"

#include "search/Fix.h"

namespace culprit {
namespace {

StageResult shareVerdict(const Case &at) {
  const RangeTrials trials = at.trialsOf(at.request.range);
  for (const SearchResult &other : at.lessons.proven)
    if (const auto search = shareProof(at, trials, other))
      return answeredBy(search, at);
  return {};
}

/// Whether a commit after this one changes code that was there before.
bool hasLaterCode(const Tree &badEnd, const std::string &commit) {
  return Trace().mayBeChangedBy(badEnd.repository,
                                badEnd.repository.changes(commit, badEnd.commit));
}

/// What holds for another test that passed on one side of the proof and failed on the other. No
/// later commit has been checked for it.
Verdict verdictForOtherTest(const Verdict &proven, bool isFollowed) {
  Verdict verdict = {
      .status = Status::Found,
      .commits = proven.commits,
      .proof = proven.proof,
      .notes = {"This test got no search of its own. It shows the log's failure, and passed a "
                "control, on the two sides of another test's proof."},
      .rangeSize = proven.rangeSize,
      .positions = proven.positions,
      .accused = proven.accused,
      .upstream = proven.upstream,
      .byResolution = proven.byResolution,
      .laterUnchecked = proven.laterUnchecked || isFollowed};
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

std::shared_ptr<Searched> shareProof(const Case &at, const RangeTrials &trials,
                                     const SearchResult &proven) {
  Experiment &experiment = at.experiment;
  CommitSeries series = at.seriesOf(trials, /*isRanked=*/false);
  const bool byRevert = proven.proof == Proof::Revert;
  // Where a second commit is in play, this test needs a search of its own.
  if (proven.proof == Proof::Added || proven.difference < 1 || proven.superseded != 0 ||
      proven.with != 0 || !proven.later.empty() ||
      (byRevert && !series.canRevert(proven.positions[0])))
    return nullptr;
  const auto [passing, failing] = proven.sides(series.size());
  Conclusion own = {{.status = Status::Found,
                     .positions = proven.positions,
                     .proof = proven.proof,
                     .revertHelps = byRevert ? std::optional(true) : std::nullopt,
                     .sourcesOnly = proven.sourcesOnly,
                     .without = proven.without},
                    trials.of(passing).value(),
                    trials.of(failing).value()};
  const ControlResult control = runControl(experiment, own.passing, own.failing, 1);
  own.control = control.sides;
  if (!control.holds)
    return nullptr;
  const Announce silent;
  SeriesOracle oracle(series, experiment, silent, HUGE_VAL);
  const std::vector<Candidate> candidates = series.candidates(experiment);
  const Fix fix = findFix(own.result, candidates, std::vector<Probed>(candidates.size()), 0, oracle,
                          {.confidence = at.options().search.confidence});
  if (fix.position != 0 || own.result.status != Status::Found || own.result.revertHelps == false)
    return nullptr;
  return std::make_shared<Searched>(Searched{trials, own});
}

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
        finding.verdict = verdictForOtherTest(
            *breaker->second, hasLaterCode(badEnd, breaker->second->commits.at(0).id));
}

} // namespace culprit
