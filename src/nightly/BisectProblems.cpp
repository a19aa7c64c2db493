#include "nightly/Nightly.h"

#include "bisect/BisectReport.h"
#include "locate/Tree.h"
#include "sys/Interrupt.h"
#include "text/Display.h"
#include "triage/Analysis.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool needsBisection(const Night &night, const Finding &finding) {
  const auto &verdict = finding.verdict;
  const auto news = night.unchecked.find(finding.problem.value().id);
  // It is not in the flaky state, so a verdict of "flaky" has been overtaken.
  return !verdict || verdict->status == Status::Interrupted || verdict->status == Status::Flaky ||
         (night.options.post &&
          (verdict->proof == Proof::Revert || verdict->proof == Proof::Transplant)) ||
         (news != night.unchecked.end() && news->second.hasNewTest);
}

/// The problem's failure in each test that shows it now, its own example first.
std::vector<Finding> failuresOf(const Night &night, const Finding &finding) {
  const Failure &example = finding.failure;
  const Strings &tests = night.unchecked.at(finding.problem.value().id).tests;
  std::vector<Finding> failures;
  for (const std::string &test : example.test.empty() ? Strings() : tests) {
    Failure other = {.kind = example.kind, .test = test, .message = example.message};
    other.signature =
        example.signature.without("test").without("case").without("run").without("temporary");
    other.signature.add("test", test);
    if (test != example.test)
      failures.push_back({other});
  }
  if (failures.empty() || isIn(example.test, tests))
    failures.insert(failures.begin(), {example});
  return failures;
}

/// A commit with which the bot has passed is not why it fails now, whatever it does on this
/// machine.
void clearIfPassed(const Context &context, const BotHit &hit, Finding &finding) {
  const Repository &repository = context.requireRepository();
  const auto passed = hit.good.empty() ? std::nullopt : repository.tryResolve(hit.good);
  auto &verdict = finding.verdict;
  // A flaky test passes by luck.
  if (!passed || !verdict || verdict->status != Status::Found || verdict->failureRate > 0 ||
      !isAncestor(repository, verdict->commits.at(0).id, *passed))
    return;
  const Tree tree = {repository, *passed};
  if (const std::string test = findTest(tree, context.rules, finding.failure.test);
      !test.empty() && contains(tree.read(test).value_or(""), "XFAIL:"))
    return;
  verdict = Verdict{
      .status = Status::AlreadyFailing,
      .builds = verdict->builds,
      .probes = verdict->probes,
      .notes = {fmt::format("Here the failure begins at {}. But {} passed with that commit, at {}, "
                            "so its machine, its configuration or its build folder has changed.",
                            shortId(verdict->commits[0].id), hit.builder, shortId(*passed))},
      .repeat = verdict->repeat,
      .rangeSize = verdict->rangeSize};
}

/// Throws Error where it gives the first failure no verdict.
Report bisectOn(const Night &night, const Problem &problem, const Origin &origin,
                std::vector<Finding> failures) {
  if (origin.bad.empty())
    throw Error("its builds name no revision");
  BisectOptions options = {.input = {origin.url},
                           .search = night.options.search,
                           .build = night.options.build,
                           .extend = true,
                           .unattended = true,
                           .repeated = night.context.given.howToSearch};
  if (night.options.post && std::exchange(options.search.proof, "boundary") != "boundary")
    append(options.repeated, {"--proof", "boundary"});
  Report report = bisectReport(night.context, options, {origin, std::move(failures)}).report;
  if (!report.findings[0].verdict)
    throw Error(join(report.notices, " "));
  if (const auto hit = std::ranges::find(problem.bots, origin.builder, &BotHit::builder);
      hit != problem.bots.end())
    for (Finding &finding : report.findings)
      clearIfPassed(night.context, *hit, finding);
  return report;
}

void throwIfInterrupted(const Verdict &verdict) {
  if (verdict.status == Status::Interrupted)
    throw Error(join(verdict.notes, " "));
}

/// Returns whether some of its tests turned out to be another problem.
bool bisectProblem(Night &night, Finding &finding) {
  const Id id = finding.problem.value().id;
  if (!night.origins.contains(id))
    throw Error("it shows only in pull requests, which take 'culprit bisect --trust-pr'");
  const Report report =
      bisectOn(night, finding.problem.value(), night.origins.at(id), failuresOf(night, finding));
  const auto stopped = std::ranges::find_if(report.findings, [](const Finding &one) {
    return one.verdict && one.verdict->status == Status::Interrupted;
  });
  finding.verdict = (stopped != report.findings.end() ? *stopped : report.findings[0]).verdict;
  night.history.saveVerdict(id, finding.verdict);
  applyVerdict(finding);
  throwIfInterrupted(finding.verdict.value());
  // A test that fails only after the problem's range gets a range of its own once it is split off.
  const auto groups = report.groups();
  for (size_t group = 1; group < groups.size(); ++group) {
    for (const size_t index : groups[group]) {
      const Finding &other = report.findings[index];
      const Id own = night.history.splitOff(id, other.failure);
      if (other.verdict && other.verdict->status == Status::Found)
        night.history.saveVerdict(own, other.verdict);
    }
  }
  return groups.size() > 1;
}

/// A bot that turned red after the verdict may fail alike for another reason.
void checkOnNewBots(Night &night, Finding &finding) {
  const Id id = finding.problem.value().id;
  Verdict verdict = finding.verdict.value();
  const auto [first, last] = night.newlyRed.equal_range(id);
  for (auto bot = first; bot != last; ++bot) {
    const std::string &builder = bot->second.builder;
    const Verdict theirs =
        bisectOn(night, finding.problem.value(), bot->second, {{finding.failure}})
            .findings[0]
            .verdict.value();
    throwIfInterrupted(theirs);
    if (theirs.status != Status::Found) {
      addOnce(verdict.notes, fmt::format("It is not proven for {}, whose own bisection ends as {}.",
                                         builder, nameOf(theirs.status)));
    } else if (const CommitSummary &commit = theirs.commits[0];
               !verdict.commits.empty() && commit.id != verdict.commits[0].id) {
      if (std::ranges::count(verdict.also, commit.id, &CommitSummary::id) == 0)
        verdict.also.push_back(commit);
      addOnce(verdict.notes,
              fmt::format("On {}, the guilty commit is {} instead.", builder, shortId(commit.id)));
    }
  }
  finding.verdict = verdict;
  night.history.saveVerdict(id, verdict);
}

/// Returns whether a problem was split. Those in `tried` have had their turn.
bool bisectEach(Night &night, std::set<Id> &tried) {
  bool split = false;
  for (Finding &finding : night.report.findings) {
    const Problem &problem = finding.problem.value();
    const bool hasNewBots = night.newlyRed.contains(problem.id);
    if (problem.state > ProblemState::Ongoing || problem.mark.overruled ||
        problem.mark.mutedUntil != 0 || !(hasNewBots || needsBisection(night, finding)) ||
        !tried.insert(problem.id).second)
      continue;
    try {
      if (!night.context.repository)
        throw Error("there is no checkout; pass --repo");
      checkInterrupt();
      if (needsBisection(night, finding))
        split |= bisectProblem(night, finding);
      if (hasNewBots)
        checkOnNewBots(night, finding);
    } catch (const std::exception &error) {
      night.sweep.leftOut.push_back(
          fmt::format("the bisection of {}: {}", finding.failure.title(), error.what()));
    }
  }
  return split;
}

} // namespace

void readProblems(Night &night) {
  constexpr size_t mostRead = 50;
  size_t read = 0;
  for (Finding &finding : night.report.findings) {
    const Problem &problem = finding.problem.value();
    if (problem.state > ProblemState::Flaky)
      continue;
    if (++read > mostRead) {
      night.sweep.leftOut.push_back(
          fmt::format("only the first {} problems were mapped to code", mostRead));
      break;
    }
    Report report = {night.origins.contains(problem.id) ? night.origins.at(problem.id) : Origin(),
                     {finding}};
    try {
      analyseWithWhatThereIs(night.context, {}, report);
      finding = report.findings[0];
      for (const std::string &notice : report.notices)
        addOnce(night.report.notices, notice);
    } catch (const Error &error) {
      night.sweep.leftOut.push_back(
          fmt::format("the code behind {}: {}", finding.failure.title(), error.what()));
    }
  }
}

void bisectProblems(Night &night) {
  const NightlyOptions &options = night.options;
  if (options.bisectBudget <= 0)
    return;
  const std::chrono::duration<double, std::ratio<60>> budget(options.bisectBudget);
  setDeadline(Clock::now() + std::chrono::duration_cast<Clock::duration>(budget));
  for (std::set<Id> tried; bisectEach(night, tried);) {
    const InterruptShield shield;
    reviewProblems(night);
    readProblems(night);
  }
  setDeadline(std::nullopt);
}

} // namespace culprit
