#include "history/Testimony.h"

namespace culprit {
namespace {

/// What a build that does not show a failure says of it.
struct Statement {
  /// Of several tests, the one with the least of these counts.
  enum class Kind : std::uint8_t { Nothing, Disabled, Doubtful, Passed };
  enum class Source : std::uint8_t { Log, Counts, Checkout };
  Kind kind = Kind::Nothing;
  std::string why;
  Source source = Source::Log;
};

using Said = Statement::Kind;
using From = Statement::Source;

/// For a log that names only the tests that fail, where the checkout cannot tell either. Counts
/// never show a pass: they are the same when one test goes and another comes.
Statement judgeByCounts(const TestCounts &failed, const TestCounts &later, const std::string &gap) {
  const bool areKnown = failed.found > 0 && later.found > 0;
  if (areKnown && later.disabled > failed.disabled)
    return {Said::Disabled,
            "more tests were unsupported or expected to fail, and the log does not say which",
            From::Counts};
  if (areKnown && later.found < failed.found)
    return {Said::Disabled, "there were fewer tests, and the log does not say which", From::Counts};
  return {Said::Doubtful, "no log says that the test passed, and " + gap, From::Checkout};
}

/// For a test that the checkout still has. A bot may itself stop running a suite, or lose what a
/// test requires.
Statement judgeSurvivor(const TestSources::Change &change, const TestCounts &before,
                        const TestCounts &after, const Statement &last,
                        const std::function<int()> &removed) {
  // The more commits pass, the more they would seem to explain.
  const bool isWary = last.source == From::Counts && last.kind == Said::Doubtful;
  const int lost = before.found - after.found;
  const int disabled =
      change.isConditional && after.runs == before.runs ? after.disabled - before.disabled : 0;
  if (before.found == 0 || after.found == 0)
    return {isWary ? Said::Nothing : Said::Passed};
  if (lost > 0 && (isWary || lost > removed()))
    return {Said::Doubtful, "the bot ran fewer tests than the commits account for", From::Counts};
  if (disabled > 0)
    return {Said::Doubtful, "more tests were unsupported, and this one has a condition",
            From::Counts};
  return {Said::Passed};
}

/// Whether `said` takes the place of what the builds since the failure have said.
bool supersedes(const Statement &said, const Statement &last) {
  if (said.kind == Said::Disabled)
    // The counts move with every test that comes or goes.
    return last.kind != Said::Disabled &&
           (last.kind != Said::Doubtful || said.source != From::Counts);
  if (said.kind == Said::Doubtful)
    return last.kind == Said::Nothing ||
           (last.kind == Said::Doubtful && said.source == From::Counts &&
            last.source != said.source) ||
           (last.kind == Said::Disabled && last.source != From::Checkout);
  return said.kind == Said::Passed;
}

void conclude(const Statement &last, Testimony &testimony) {
  if (last.kind == Said::Passed)
    testimony.passedAt = testimony.since;
  else
    (last.kind == Said::Disabled ? testimony.disabled : testimony.doubt) = last.why;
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

  /// Every test that showed the problem in `failed` has to pass. `last` is what stands so far.
  Statement examine(const StoredBuild &failed, const StoredBuild &build,
                    const Statement &last) const {
    const TestResults results = history.resultsOf(build.id);
    // Not every log of a master's is read, and only a log undoes what another has shown.
    if (last.kind == Said::Disabled && last.source != From::Checkout &&
        build.reach.counts.runs == 0 && results.empty())
      return {};
    // A log with several runs of lit may end between two of them.
    const bool reached = reaches(build) && (!step.empty() || build.reach.counts.runs == 0 ||
                                            build.reach.counts.runs >= failed.reach.counts.runs);
    Statement all = {Said::Passed};
    for (const std::string &test :
         history.testsIn(hearing.problem.standing.id, hearing.builder, failed.id)) {
      const auto named = results.find(test);
      const TestResult result = named == results.end() ? TestResult::Unnamed : named->second;
      Statement one;
      if (result != TestResult::Unnamed && result != TestResult::Absent)
        one = judgeByResult(result);
      else if (reached)
        one = judgeUnnamed(test, failed, build, result == TestResult::Absent, last);
      if (one.kind == Said::Nothing)
        return one;
      if (one.kind < all.kind)
        all = one;
    }
    return all;
  }

private:
  Statement judgeByResult(TestResult result) const {
    if (result == TestResult::Unsupported)
      return {Said::Disabled, "the test was unsupported"};
    // An unexpected pass is over when the test fails as it should.
    if (result == TestResult::ExpectedToFail && hearing.problem.failure.kind != FailureKind::XPass)
      return {Said::Disabled, "the test was expected to fail"};
    return {result == TestResult::Failed ? Said::Nothing : Said::Passed};
  }

  Statement judgeUnnamed(const std::string &test, const StoredBuild &failed,
                         const StoredBuild &build, bool absent, const Statement &last) const {
    const std::string &from = failed.summary.revision;
    const std::string &to = build.summary.revision;
    const TestCounts &before = failed.reach.counts;
    // Those of a build that failed in another step are that step's.
    const std::string &counted = build.reach.failedStep;
    const TestCounts after =
        counted.empty() || counted == failed.reach.failedStep ? build.reach.counts : TestCounts();
    // lit names only the shard in which a case crashed.
    const Failure &known = hearing.problem.failure;
    const auto change =
        sources.changeOf(known.test == test && contains(test, "./") && !known.unitTest.empty()
                             ? test + "/" + known.unitTest
                             : test,
                         hearing.bot, from, to);
    if (!change.disabled.empty())
      return {Said::Disabled, change.disabled, From::Checkout};
    if (absent && !change.renamed)
      return {Said::Disabled, "the test was not run"};
    if (after.found > 0 && after.found == after.disabled)
      return {Said::Disabled, "no test passed"};
    if (!change.gap.empty())
      return judgeByCounts(before, after, change.gap);
    // A mark that holds raises lit's count of such tests, unless another test loses one meanwhile.
    if (!change.marked.empty() &&
        (after.found == 0 ||
         (after.disabled > 0 && (after.runs != before.runs || after.disabled != before.disabled ||
                                 sources.enablesOtherTests(change.path, from, to)))))
      return {Said::Disabled, change.marked + ", and the log does not say whether it still ran",
              From::Checkout};
    return judgeSurvivor(change, before, after, last,
                         [&] { return sources.mostRemoved(from, to); });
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
    if (failed == nullptr) {
      if (examiner.reaches(build))
        testimony.witnesses.push_back({&build, false});
      continue;
    }
    const Statement said = examiner.examine(*failed, build, last);
    const bool isWitness = said.kind >= Said::Doubtful;
    const bool isNews = supersedes(said, last);
    // A build that someone forced at an old commit says nothing of a later failure.
    if ((!isWitness && !isNews) || precedes(build.summary.revision, failed->summary.revision))
      continue;
    if (isWitness)
      testimony.witnesses.push_back({&build, false});
    if (isNews) {
      last = said;
      testimony.since = build.summary.revision;
    }
    if (said.kind == Said::Passed)
      failed = nullptr;
  }
  conclude(last, testimony);
  return testimony;
}

} // namespace culprit
