#include "check/ChangeTrials.h"

#include "bisect/Stages.h"
#include "culprit/support/Error.h"
#include "locate/Suspects.h"

#include <fmt/format.h>

#include <numeric>

namespace culprit {
namespace {

bool isUnsupported(const RunResult &result) {
  return result.obstacle == RunResult::Obstacle::Unsupported;
}

/// A bot stays green for a test that is absent, unsupported or expected to fail.
Outcome asBotsSeeIt(const Question & /*question*/, const RunResult &result) {
  if (result.expected || isUnsupported(result))
    return Outcome::Good;
  if (result.kind == RunResult::Kind::Untestable)
    return Outcome::Untestable;
  return result.kind == RunResult::Kind::Failed ? Outcome::Bad : Outcome::Good;
}

Diagnosis diagnoseUnmasked(const RunResult &onBase) {
  if (onBase.expected)
    return {Cause::WrongTest,
            "On the base the test is marked XFAIL. With the change it is not, and it fails.",
            "Make the test pass, or keep its XFAIL line."};
  return {Cause::WrongTest,
          "On the base lit skips the test as unsupported. With the change it runs, and it fails.",
          "Make the test pass, or keep the REQUIRES or UNSUPPORTED condition that skips it."};
}

} // namespace

ChangeTrials::ChangeTrials(const Context &context, BisectOptions given, Workspace &workspace,
                           const Change &change, std::vector<Finding> &findings)
    : context(context), workspace(workspace), change(change), findings(findings),
      options(std::move(given)), journal(workspace.directory() / "journal.jsonl") {
  options.search.narrow = "never";
  options.unattended = true;
  options.looksOutsideRange = false;
  options.uncommitted = change.hasUncommitted;
  useSettings({});
}

void ChangeTrials::useSettings(const Strings &settings) {
  BuildOptions build = options.build;
  append(build.cmakeArguments, settings);
  running.reset();
  current = recipeOf(UserBuild(options.buildDirectory, context.requireRepository()), build, {},
                     change.merged());
  running.emplace(workspace, current, context.rules);
}

Trial ChangeTrials::at(size_t position, const Check &check) const {
  return {.source = {change.range[position].id}, .check = check};
}

RunResult ChangeTrials::run(const Trial &trial) {
  return executor().run({trial}, {.judge = asBotsSeeIt}).front();
}

bool ChangeTrials::hasEnough() const {
  constexpr size_t most = 3;
  return findings.size() >= most;
}

Examined ChangeTrials::examine(const Trial &trial) {
  const RunResult result = run(trial);
  if (result.kind == RunResult::Kind::Passed || result.expected)
    return {};
  if (result.kind == RunResult::Kind::Absent)
    return {Examined::Result::NotRun, "your build does not have it"};
  if (isUnsupported(result))
    return {Examined::Result::NotRun, "lit says that your build does not support it"};
  if (result.kind != RunResult::Kind::Failed || result.failures.empty())
    return {Examined::Result::NotRun, result.whyUntestable()};
  const Failure &failure = result.failures[0];
  if (trial.check.filter.empty() || failure.unitTest.empty())
    return lookInto(failure, trial.check);
  Check oneCase = trial.check;
  oneCase.filter = failure.unitTest;
  Examined first = lookInto(failure, oneCase);
  if (first.result != Examined::Result::Innocent ||
      contains(trial.check.filter, failure.unitTest + ":"))
    return first;
  // A run shows only its first failure, which must not hide the next.
  Trial rest = trial;
  rest.check.filter += (contains(rest.check.filter, "-") ? "" : "-") + failure.unitTest + ":";
  const Examined next = examine(rest);
  return next.result == Examined::Result::Blamed || next.result == Examined::Result::Undecided
             ? next
             : first;
}

Examined ChangeTrials::lookInto(const Failure &failure, const Check &check) {
  const std::vector<Check> checks =
      RenamedCheck(change.repository, change.range, check, failure).checks;
  const RunResult onBase = run(at(0, checks[0]));
  const Outcome outcome = asBotsSeeIt({}, onBase);
  if (outcome == Outcome::Bad)
    return {Examined::Result::Innocent, "it fails on the base too"};
  if (outcome == Outcome::Untestable)
    return {Examined::Result::Undecided,
            "it fails, and the base cannot be tested: " + onBase.whyUntestable()};
  // To a bisection, such a test is broken or untestable at the good end already.
  if (isUnsupported(onBase) || (onBase.expected && failure.kind != FailureKind::XPass))
    return blameFirst({.failure = failure, .judge = asBotsSeeIt}, checks, diagnoseUnmasked(onBase))
               ? Examined{Examined::Result::Blamed}
               : Examined{Examined::Result::Undecided, "it fails only now and then"};
  return bisectFailure(failure, checks);
}

Examined ChangeTrials::bisectFailure(const Failure &failure, const std::vector<Check> &checks) {
  const std::vector<Finding> asked = {{failure}};
  const Verdict verdict =
      decide({context, options, change.origin, asked, change.repository, change.range},
             {{0, failure, checks.back()}}, executor(), journal)
          .at(0)
          .verdict;
  if (verdict.status == Status::Interrupted)
    throw Error(fmt::format("the check did not finish. {}", join(verdict.notes, " ")));
  if (verdict.status == Status::Found || verdict.neverPassed) {
    findings.push_back({.failure = failure, .verdict = verdict});
    return {Examined::Result::Blamed};
  }
  if (verdict.status == Status::Flaky || verdict.status == Status::AlreadyFailing)
    return {Examined::Result::Innocent, "it fails now and then on the base too"};
  // The change as a whole is guilty even where its commits cannot be told apart.
  return verdict.status == Status::Ambiguous &&
                 blameFirst({.failure = failure, .judge = asBotsSeeIt}, checks, std::nullopt)
             ? Examined{Examined::Result::Blamed}
             : Examined{Examined::Result::Undecided, "it fails only now and then"};
}

bool ChangeTrials::blameFirst(const Question &question, const std::vector<Check> &checks,
                              const std::optional<Diagnosis> &diagnosis) {
  Journal forgetful;
  Experiment experiment(executor(), forgetful, question, /*fresh=*/false);
  size_t good = 0;
  size_t bad = change.range.size();
  std::vector<size_t> open(bad - 1);
  std::iota(open.begin(), open.end(), 1);
  while (!open.empty()) {
    const size_t middle = open[open.size() / 2];
    const Outcome outcome = experiment.observe(at(middle, checks[middle])).outcome;
    good = outcome == Outcome::Good ? middle : good;
    bad = outcome == Outcome::Bad ? middle : bad;
    std::erase_if(open, [&](size_t one) { return one <= good || one >= bad || one == middle; });
  }
  const ControlResult control =
      runControl(experiment, at(good, checks[good]), at(bad, checks[bad]), 1);
  if (!control.holds)
    return false;
  Verdict verdict = {.status = Status::Ambiguous,
                     .builds = experiment.builds,
                     .probes = experiment.records(),
                     .rangeSize = change.range.size(),
                     .control = control.sides};
  verdict.diagnosis = diagnosis;
  for (size_t position = good + 1; position <= bad; ++position) {
    verdict.commits.push_back(summarise(change.range[position]));
    verdict.positions.push_back(position);
  }
  if (bad == good + 1) {
    verdict.status = Status::Found;
    verdict.proof = Proof::Boundary;
  }
  findings.push_back({.failure = question.failure, .verdict = std::move(verdict)});
  return true;
}

} // namespace culprit
