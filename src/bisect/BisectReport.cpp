#include "bisect/BisectReport.h"

#include "bisect/Stages.h"
#include "bisect/Steps.h"
#include "build/Builder.h"
#include "experiment/RemoteExecutor.h"
#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "triage/Analysis.h"

#include "bisect/measure/Steps.h"
#include <fmt/format.h>

namespace culprit {
namespace {

/// What follows from the options that were given.
BisectOptions completed(BisectOptions options, const Context &context) {
  // The files that a command reads may have changed since the last time.
  options.fresh |= options.commandCheck || !options.measure.empty();
  options.looksOutsideRange = !options.findFix && !options.uncommitted;
  if (options.uncommitted && options.search.narrow == "auto")
    options.search.narrow = "always";
  // A fix usually brings its own test.
  if (const auto bad = context.requireRepository().tryResolve(options.ends.bad);
      options.findFix && bad && options.tests.size() == 1 && options.pinTest.empty() &&
      testsNamed({context.requireRepository(), *bad}, context.rules, options.tests[0]).empty())
    options.pinTest = options.ends.good.empty() ? "HEAD" : options.ends.good;
  return options;
}

/// Uses a build that belongs to the checkout and has the tests' suites, unless the options say how
/// or where to build.
void takeUserBuild(const Context &context, const std::vector<Job> &jobs, BisectOptions &options) {
  const BuildOptions &build = options.build;
  if (options.noBuildDirectory || options.unattended || !build.cmakeArguments.empty() ||
      !(options.buildDirectory + options.search.remote + build.prebuilt + build.host +
        build.sourceDirectory + build.setup)
           .empty())
    return;
  const fs::path found = findUserBuild(context.requireRepository());
  const auto lacksSuite = [&](const Job &job) {
    const Suite *suite = context.rules.suiteOf(job.check.path);
    return suite != nullptr && (suite->build.empty() || !fs::exists(found / suite->build));
  };
  if (found.empty() || std::ranges::any_of(jobs, lacksSuite) ||
      !suitsMeasure(options.measure, cacheOf(found)))
    return;
  options.buildDirectory = found;
  options.foundBuildDirectory = true;
  announce(fmt::format(
      "Your build in {} is used, and only read. To start from nothing, pass --no-build-dir.",
      fs::proximate(found).string()));
}

Answers decideOnWorkers(const Request &request, const std::vector<Job> &jobs,
                        const Workspace &workspace) {
  const Context &context = request.context;
  RemoteExecutor executor(request.options.search.remote, context.workDirectory,
                          context.requireRepository(), request.origin.configuration,
                          request.options.build, context.rules);
  Journal journal(workspace.directory() / "remote-journal.jsonl");
  return decide(request, jobs, executor, journal);
}

/// Uncommitted work and premerge's merge are commits that exist only here. People know the second
/// by the head of its pull request.
void nameForPeople(const Request &request, Verdict &verdict) {
  const Origin &origin = request.origin;
  if (!origin.head.empty()) {
    verdict.accused = summarise(request.repository.commit(origin.head));
    verdict.accused->pullRequest = origin.pullRequest;
  } else if (verdict.accused) {
    verdict.accused->uncommitted = request.options.uncommitted;
  }
  for (CommitSummary &commit : verdict.commits) {
    commit.uncommitted = request.options.uncommitted && commit.id == origin.bad;
    if (commit.id == origin.bad && !origin.head.empty()) {
      commit = *verdict.accused;
      verdict.notes.emplace_back(
          "The base passes, and fails once the pull request is merged into it.");
    }
  }
}

/// Without a log, the first run is all that is known of a failure. Returns whether any showed one.
bool takeShownFailures(const Request &request, const std::vector<Job> &jobs, const Answers &answers,
                       Report &report) {
  bool took = false;
  for (const Job &job : jobs) {
    const auto answer = answers.find(job.index);
    Failure &failure = report.findings[job.index].failure;
    if (answer == answers.end() || !answer->second.shown || request.options.dryRun ||
        (failure.kind != FailureKind::Unknown && !request.options.commandCheck))
      continue;
    failure = *answer->second.shown;
    if (request.options.commandCheck)
      failure.test = job.failure.test;
    took = true;
  }
  return took;
}

Finding withAnswer(Finding finding, const Request &request, const Job &job,
                   const Answers &answers) {
  for (Suspect &suspect : finding.suspects)
    suspect.commit =
        summarise(request.range.changer(request.range.positionOf(suspect.commit.id).value()));
  if (!job.check.command.empty())
    finding.reproduce.clear();
  if (const auto answer = answers.find(job.index);
      answer != answers.end() && request.options.dryRun) {
    finding.plan = answer->second.plan;
  } else if (answer != answers.end()) {
    nameForPeople(request, finding.verdict.emplace(answer->second.verdict));
    addRepeatCommand(request, job, *finding.verdict);
  }
  return finding;
}

} // namespace

Bisected bisectReport(const Context &context, const BisectOptions &given, Report report) {
  BisectOptions options = completed(given, context);
  options.botPassedGoodEnd = !report.origin.good.empty() && !report.origin.premerge &&
                             options.ends.good.empty() && !options.unattended;
  const auto isOfMachine = [](const Finding &finding) {
    return finding.failure.kind == FailureKind::Infra;
  };
  if (options.commandCheck)
    report.findings = {{failureAskedFor(options, "")}};
  if (options.tests.empty() && std::ranges::all_of(report.findings, isOfMachine)) {
    report.notices.emplace_back("There is nothing to bisect: no test or build failed for a reason "
                                "that a commit could have.");
    return {report};
  }
  if (options.search.remote.empty() && options.build.prebuilt.empty() && !options.dryRun)
    requireBuildTools();
  std::optional<Workspace> workspace;
  const CommitRange range = chooseRange(context, options, workspace, report);
  const Tree tree = {workspace.value().repository(), range.bad().id};
  selectTests(context, options.tests, tree, report, options.pinTest);
  if (!options.measure.empty())
    report.findings = {{failureAskedFor(options, report.findings.at(0).failure.test)}};

  std::vector<Job> jobs;
  std::vector<size_t> answered;
  for (const Job &job : chooseJobs(context, options, tree, report, report.notices)) {
    Finding &finding = report.findings[job.index];
    finding.failure = job.failure;
    finding.verdict = verdictWithoutSearch(finding, options, range, context.rules);
    answered.push_back(job.index);
    if (!finding.verdict)
      jobs.push_back(job);
  }
  if (!jobs.empty()) {
    takeUserBuild(context, jobs, options);
    const Request request = {context,
                             options,
                             report.origin,
                             report.findings,
                             tree.repository,
                             range,
                             pinFor(context, options.pinTest, jobs)};
    const auto pinnedText =
        request.pinned ? std::optional(request.pinned->textOf(tree.repository, jobs[0].check.path))
                       : std::nullopt;
    analyse(context, &tree, &range, report, pinnedText);
    const Answers answers = options.search.remote.empty()
                                ? decideHere(request, jobs, *workspace, report.notices)
                                : decideOnWorkers(request, jobs, *workspace);
    if (takeShownFailures(request, jobs, answers, report))
      analyse(context, &tree, &range, report, pinnedText);
    for (const Job &job : jobs)
      report.findings[job.index] = withAnswer(report.findings[job.index], request, job, answers);
    // A nightly run stores and posts only what has passed a control of its own.
    if (!options.unattended)
      shareAmongFailures(tree, context.rules, report.findings);
  }
  const bool isAnswered = !answered.empty() && std::ranges::all_of(answered, [&](size_t index) {
    const auto &verdict = report.findings[index].verdict;
    return !verdict || isAnswer(verdict->status);
  });
  return {std::move(report), isAnswered};
}

} // namespace culprit
