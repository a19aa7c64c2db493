#include "history/Testimony.h"

namespace culprit {
namespace {

/// What a build that does not show a failure says of it.
struct Statement {
  bool clears = false;
  std::string disabled;
  /// It was the log that showed the test to be disabled, and not the checkout.
  bool byLog = !disabled.empty();
};

/// For a log that names only the tests that fail, where the checkout cannot tell either.
Statement judgeByCounts(const TestCounts &failed, const TestCounts &later) {
  if (later.found > 0 && later.found == later.disabled)
    return {false, "no test passed"};
  if (failed.found == 0 || later.found == 0)
    return {true};
  if (later.disabled > failed.disabled)
    return {false,
            "more tests were unsupported or expected to fail, and the log does not say which"};
  if (later.found < failed.found)
    return {false, "there were fewer tests, and the log does not say which"};
  return {true};
}

class Examiner {
public:
  Examiner(const Hearing &hearing, History &history, TestSources &sources)
      : hearing(hearing), history(history), sources(sources) {
    for (const StoredBuild &build : hearing.builds)
      if (hearing.sightings.contains(build.id))
        step = build.reach.failedStep;
  }

  /// Whether the build got far enough to show the failure.
  bool reaches(const StoredBuild &build) const {
    const Failure &failure = hearing.problem.failure;
    if (failure.kind == FailureKind::Infra)
      return build.summary.colour != BuildColour::Infrastructure;
    if (build.summary.colour == BuildColour::Green)
      return failure.test.empty() || build.reach.testsRan || isIn(step, build.reach.passedSteps);
    return build.reach.wouldShow(
        step, build.reach.testsRan &&
                  history.sameTestFails(hearing.problem.standing.id, hearing.builder, build.id));
  }

  /// Every test that showed the problem in `failed` has to pass.
  Statement examine(const StoredBuild &failed, const StoredBuild &build) const {
    const TestResults results = history.resultsOf(build.id);
    // A log with several runs of lit may end between two of them.
    const bool reached = reaches(build) && (!step.empty() || build.reach.counts.runs == 0 ||
                                            build.reach.counts.runs >= failed.reach.counts.runs);
    Statement all = {true};
    for (const std::string &test :
         history.testsIn(hearing.problem.standing.id, hearing.builder, failed.id)) {
      const auto named = results.find(test);
      const TestResult result = named == results.end() ? TestResult::Unnamed : named->second;
      Statement one;
      if (result != TestResult::Unnamed && result != TestResult::Absent)
        one = judgeByResult(result);
      else if (reached)
        one = judgeUnnamed(test, failed, build, result == TestResult::Absent);
      if (!one.clears && one.disabled.empty())
        return {};
      if (!one.clears && all.clears)
        all = one;
    }
    return all;
  }

private:
  Statement judgeByResult(TestResult result) const {
    if (result == TestResult::Unsupported)
      return {false, "the test was unsupported"};
    // An unexpected pass is over when the test fails as it should.
    if (result == TestResult::ExpectedToFail && hearing.problem.failure.kind != FailureKind::XPass)
      return {false, "the test was expected to fail"};
    return {result != TestResult::Failed};
  }

  Statement judgeUnnamed(const std::string &test, const StoredBuild &failed,
                         const StoredBuild &build, bool absent) const {
    const auto change =
        sources.changeOf(test, hearing.bot, failed.summary.revision, build.summary.revision);
    if (!change.disabled.empty())
      return {false, change.disabled, /*byLog=*/false};
    if (absent && !change.renamed)
      return {false, "the test was not run"};
    if (!change.marked.empty() && !ranByCounts(change.path, failed, build))
      return {false, change.marked + ", and the log does not say whether it still ran",
              /*byLog=*/false};
    return change.known ? Statement{true} : judgeByCounts(failed.reach.counts, build.reach.counts);
  }

  /// A mark that holds raises lit's count of such tests, unless another test loses one meanwhile.
  bool ranByCounts(const std::string &path, const StoredBuild &failed,
                   const StoredBuild &build) const {
    const TestCounts &before = failed.reach.counts;
    const TestCounts &after = build.reach.counts;
    return after.found > 0 &&
           (after.disabled == 0 ||
            (after.runs == before.runs && after.disabled == before.disabled &&
             !sources.enablesOtherTests(path, failed.summary.revision, build.summary.revision)));
  }

  const Hearing &hearing;
  History &history;
  TestSources &sources;
  /// Where the builder last had the failure.
  std::string step;
};

} // namespace

Testimony testimonyOf(const Hearing &hearing, History &history, TestSources &sources,
                      const Precedes &precedes) {
  const Examiner examiner(hearing, history, sources);
  const Failure &failure = hearing.problem.failure;
  const bool ofTest = !failure.test.empty() && failure.kind != FailureKind::Infra;
  Testimony testimony;
  // The last build in which a test showed the problem, until a later one has cleared it.
  const StoredBuild *failed = nullptr;
  Statement last;
  for (const StoredBuild &build : hearing.builds) {
    if (hearing.sightings.contains(build.id)) {
      testimony.witnesses.push_back({&build, true});
      failed = ofTest ? &build : nullptr;
      last = {};
      continue;
    }
    // Not every log of a master's is read, and only a log undoes what another has shown.
    if (last.byLog && build.reach.counts.runs == 0 && history.resultsOf(build.id).empty())
      continue;
    const Statement said =
        failed != nullptr ? examiner.examine(*failed, build) : Statement{examiner.reaches(build)};
    // A build that someone forced at an old commit says nothing of a later failure.
    const bool isNews = said.clears || (!said.disabled.empty() && last.disabled.empty());
    if (!isNews ||
        (failed != nullptr && precedes(build.summary.revision, failed->summary.revision)))
      continue;
    last = said;
    testimony.disabledAt = build.summary.revision;
    if (said.clears) {
      testimony.witnesses.push_back({&build, false});
      failed = nullptr;
    }
  }
  testimony.disabled = last.disabled;
  return testimony;
}

} // namespace culprit
