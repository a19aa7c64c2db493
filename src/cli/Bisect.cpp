#include "ci/BotConfiguration.h"
#include "cli/Analysis.h"
#include "cli/Bisection.h"
#include "cli/Ends.h"
#include "cli/Intake.h"
#include "cli/Recall.h"
#include "report/Document.h"
#include "sys/Progress.h"

#include "culprit/support/Error.h"
#include "locate/Suspects.h"
#include "sys/Http.h"
#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// The first failure of each problem that can be run.
std::vector<Job> chooseJobs(const Context &context, const Tree &tree, Report &report) {
  std::vector<Job> jobs;
  size_t leftOut = 0;
  for (const std::vector<size_t> &group : report.groups()) {
    Finding &finding = report.findings[group[0]];
    placeInTree(finding.failure, tree);
    const auto check = checkFor(finding.failure, &tree, context.rules);
    const bool missing = !check || (check->kind == Check::Kind::LitTest && !tree.has(check->path) &&
                                    context.options.pinTest.empty());
    if (finding.failure.kind == FailureKind::Infra)
      addOnce(report.notices,
              "Trouble of the machine's says nothing about any commit, and is not bisected.");
    else if (missing && (report.findings.size() == 1 || !context.options.tests.empty()))
      throw Error(
          finding.failure.test.empty()
              ? std::string(
                    "the log does not say which test or target failed; name one with --test")
              : fmt::format(
                    "bad revision {} has no test '{}'; check --bad, or name its path with --test",
                    shortId(tree.commit), finding.failure.test));
    else if (missing)
      report.notices.push_back(fmt::format(
          "{} cannot be run at the bad revision, and is not bisected.", finding.failure.title()));
    else if (std::ssize(jobs) < context.options.mostProblems)
      jobs.push_back({&finding, *check});
    else
      ++leftOut;
  }
  if (leftOut > 0)
    report.notices.push_back(
        fmt::format("{} not bisected; raise --max-problems, or choose with --test.",
                    countOf(leftOut, "further problem")));
  return jobs;
}

std::optional<std::string> pinnedText(const Context &context, const std::vector<Job> &jobs) {
  const std::string &pin = context.options.pinTest;
  if (pin.empty() || jobs.empty())
    return std::nullopt;
  if (jobs.size() > 1 || jobs[0].check.kind != Check::Kind::LitTest)
    throw Error("--pin-test needs exactly one lit test; choose it with --test");
  if (auto text = fs::is_directory(pin) ? std::nullopt : readFile(pin))
    return text;
  const Repository &repository = context.requireRepository();
  const auto commit = repository.tryResolve(pin);
  if (!commit)
    throw Error(
        fmt::format("--pin-test '{}' is neither a file nor a revision; check the spelling", pin));
  if (auto text = repository.read(*commit, jobs[0].check.path))
    return text;
  throw Error(fmt::format("--pin-test: revision {} has no {}; give a file instead", pin,
                          jobs[0].check.path));
}

/// Works in anyone's checkout, so it has no path of this machine's but those the user gave.
std::string repeatCommand(const Options &options, const Origin &origin, const Job &job) {
  Strings words = {"culprit", "bisect"};
  const auto add = [&](const char *option, const std::string &value) {
    if (!value.empty())
      append(words, {option, value});
  };
  const bool needsInput = isUrl(options.input) || !job.check.runsTest() || !origin.head.empty() ||
                          (!options.input.empty() && options.input != "-");
  if (needsInput && !options.input.empty())
    words.push_back(options.input);
  if (options.follow)
    words.emplace_back("--follow");
  if (job.check.runsTest())
    add("--test",
        job.check.kind == Check::Kind::LitTest ? job.check.path : job.finding->failure.test);
  if (origin.head.empty()) {
    add("--good", shortId(origin.good));
    add("--bad", shortId(origin.firstBad.empty() ? origin.bad : origin.firstBad));
  }
  for (const std::string &argument : needsInput ? Strings() : origin.configuration.kept)
    words.push_back("--cmake-arg=" + argument);
  for (const std::string &argument : options.build.cmakeArguments)
    words.push_back("--cmake-arg=" + argument);
  for (const std::string &target : options.build.targets)
    add("--target", target);
  add("--pin-test", options.pinTest);
  add("--setup", options.build.setup);
  add("--prebuilt", options.build.prebuilt);
  add("--source-dir", options.build.sourceDirectory);
  add("--lit", options.build.lit);
  add("--remote", options.remote);
  add("--proof", options.proof == "any" ? "" : options.proof);
  add("--test-timeout",
      options.build.testTimeout > 0 ? fmt::format("{}", options.build.testTimeout) : "");
  for (const auto &[flag, given] :
       {std::pair("--trust-pr", options.trustPullRequest), std::pair("--extend", options.extend),
        std::pair("--explain", options.explain),
        std::pair("--full-checkout", options.build.fullCheckout)})
    if (given)
      words.emplace_back(flag);
  return shellJoin(words);
}

/// Whether the ends are to be premerge's own. Revisions that the user names are the user's.
bool testsPullRequest(const Options &options, Origin &origin) {
  if (!options.bad.empty() || !options.good.empty())
    origin.head.clear();
  if (origin.head.empty())
    return false;
  if (!options.trustPullRequest)
    throw Error(
        "this failure is in an unmerged pull request, whose code would run on this machine; "
        "read it, then pass --trust-pr");
  return true;
}

void finishVerdicts(const Context &context, const std::vector<Job> &jobs,
                    const Repository &repository, const Origin &origin) {
  for (const Job &job : jobs) {
    auto &verdict = job.finding->verdict;
    if (!verdict)
      continue;
    verdict->repeat = repeatCommand(context.options, origin, job);
    // The merge exists only here; people know the pull request by its head.
    for (CommitSummary &commit : verdict->commits) {
      if (!origin.head.empty() && commit.id == origin.bad) {
        commit = summarise(repository.commit(origin.head));
        commit.pullRequest = origin.pullRequest;
        verdict->notes.emplace_back(
            "The base passes, and fails once the pull request is merged into it.");
      }
    }
  }
}

/// A worker runs each commit's own test, in a build that its owner has set up.
void refuseWhatWorkersCannotDo(const Context &context, const Report &report) {
  const Options &options = context.options;
  const BuildOptions &build = options.build;
  for (const auto &[what, given] :
       {std::pair("an unmerged pull request", !report.origin.head.empty()),
        std::pair("--pin-test", !options.pinTest.empty()),
        std::pair("--setup", !build.setup.empty()),
        std::pair("--prebuilt", !build.prebuilt.empty()),
        std::pair("--target", !build.targets.empty()),
        std::pair("--source-dir", !build.sourceDirectory.empty()),
        std::pair("--explain", options.explain), std::pair("--extend", options.extend),
        std::pair("--dry-run", options.dryRun)})
    if (given)
      throw Error(fmt::format("--remote does not work with {}; bisect it locally", what));
  const Failure anyBuild = {.kind = FailureKind::Compile};
  const BotConfiguration allowed =
      narrowedTo({anyBuild}, {.kept = build.cmakeArguments}, context.rules);
  if (allowed.kept.size() < build.cmakeArguments.size())
    throw Error("workers take only the --cmake-arg settings that rules/cmake.toml allows; put the "
                "others into the builder's definition");
}

} // namespace

bool bisectReport(const Context &context, Report &report) {
  const Options &options = context.options;
  const Repository &user = context.requireRepository();
  Origin &origin = report.origin;
  const bool premerge = testsPullRequest(options, origin);
  if (!options.remote.empty())
    refuseWhatWorkersCannotDo(context, report);
  else if (options.build.prebuilt.empty() && !options.dryRun)
    requireBuildTools();
  // The user's repository words the errors about its own history.
  std::optional<CommitRange> range;
  if (!premerge) {
    resolveRange(context, /*required=*/true, report);
    range.emplace(user, origin.good, origin.firstBad.empty() ? origin.bad : origin.firstBad);
  }
  std::optional<Workspace> workspace;
  if (options.remote.empty())
    workspace.emplace(context.workDirectory, user);
  if (!range) {
    rebuildMerge(context, workspace.value(), origin);
    range.emplace(workspace->repository(), origin.good, origin.bad);
  }
  const Tree tree = {premerge ? workspace.value().repository() : user, range->bad().id};
  selectTests(context, tree, report);
  const std::vector<Job> jobs = chooseJobs(context, tree, report);
  const auto pinned = pinnedText(context, jobs);
  analyse(context, &tree, &*range, report, pinned);
  if (workspace)
    bisectLocally(context, *workspace, jobs, *range, pinned, report);
  else
    bisectRemotely(context, jobs, *range, origin);
  finishVerdicts(context, jobs, tree.repository, origin);
  return !jobs.empty() && std::ranges::all_of(jobs, [](const Job &job) {
    return !job.finding->verdict || isAnswer(job.finding->verdict->status);
  });
}

int runBisect(const Context &context) {
  const Options &options = context.options;
  if (!options.toolchains.empty())
    return bisectToolchains(context);
  if (options.input.empty() && options.tests.empty())
    throw Error("bisect needs a log, a URL or --test; see 'culprit bisect --help'");
  context.requireRepository();
  Report report = readInput(context);
  recall(context, report);
  for (const Finding &finding : report.findings)
    if (finding.problem)
      announce(fmt::format("{}: {}", finding.failure.title(), summaryOf(*finding.problem)));
  bool answered = true;
  if (options.tests.empty() && std::ranges::all_of(report.findings, [](auto &one) {
        return one.failure.kind == FailureKind::Infra;
      }))
    report.notices.emplace_back("There is nothing to bisect: no test or build failed for a reason "
                                "that a commit could have.");
  else
    answered = bisectReport(context, report);
  if (!options.tests.empty())
    recall(context, report);
  print(render(report, context.format()));
  return answered ? exitStatus::answered : exitStatus::undecided;
}

} // namespace culprit
