#include "bisect/BisectReport.h"

#include "bisect/ChooseRange.h"
#include "bisect/Plan.h"
#include "bisect/Premerge.h"
#include "bisect/Recipes.h"
#include "bisect/Verdicts.h"
#include "ci/BotConfiguration.h"
#include "culprit/support/Error.h"
#include "experiment/LocalExecutor.h"
#include "experiment/RemoteExecutor.h"
#include "explain/Secrets.h"
#include "locate/Suspects.h"
#include "run/Lit.h"
#include "sys/Progress.h"
#include "text/Display.h"
#include "triage/Analysis.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// What follows from the options that were given.
BisectOptions completed(BisectOptions options, const Context &context) {
  // The files that a command reads may have changed since the last time.
  options.fresh |= !options.command.empty();
  options.looksOutsideRange = !options.findFix && !options.uncommitted;
  if (options.uncommitted && options.search.narrow == "auto")
    options.search.narrow = "always";
  // A fix usually brings its own test.
  if (const auto bad = context.requireRepository().tryResolve(options.ends.bad);
      options.findFix && bad && options.tests.size() == 1 && options.pinTest.empty() &&
      findTest({context.requireRepository(), *bad}, context.rules, options.tests[0]).empty())
    options.pinTest = options.ends.good.empty() ? "HEAD" : options.ends.good;
  return options;
}

void finishVerdicts(const Context &context, const BisectOptions &options,
                    const std::vector<Job> &jobs, const Repository &repository,
                    const CommitRange &range, const Origin &origin) {
  for (const Job &job : jobs) {
    for (Suspect &suspect : job.finding->suspects)
      suspect.commit = summarise(range.changer(range.positionOf(suspect.commit.id).value()));
    if (!options.command.empty())
      job.finding->reproduce.clear();
    auto &verdict = job.finding->verdict;
    if (!verdict)
      continue;
    verdict->repeat = repeatCommand(context.given, options, origin, job);
    if (options.isPublished)
      withholdSecrets(*verdict, context.rules);
    for (CommitSummary &commit : verdict->commits)
      commit.uncommitted = options.uncommitted && commit.id == origin.bad;
    if (verdict->accused)
      verdict->accused->uncommitted = options.uncommitted;
    if (origin.head.empty())
      continue;
    // The merge exists only here; people know the pull request by its head.
    verdict->accused = summarise(repository.commit(origin.head));
    verdict->accused->pullRequest = origin.pullRequest;
    for (CommitSummary &commit : verdict->commits) {
      if (commit.id == origin.bad) {
        commit = *verdict->accused;
        verdict->notes.emplace_back(
            "The base passes, and fails once the pull request is merged into it.");
      }
    }
  }
}

/// A worker runs only what its own clone has, in a build that its owner has set up.
void refuseWhatWorkersCannotDo(const Context &context, const BisectOptions &options,
                               const Report &report) {
  const BuildOptions &build = options.build;
  for (const auto &[what, given] :
       {std::pair("an unmerged pull request", !report.origin.head.empty()),
        std::pair("--run", !options.command.empty()),
        std::pair("--uncommitted", options.uncommitted), std::pair("--find-fix", options.findFix),
        std::pair("--build-dir", !options.buildDirectory.empty()),
        std::pair("--pin-test", !options.pinTest.empty()), std::pair("--host", !build.host.empty()),
        std::pair("--setup", !build.setup.empty()),
        std::pair("--prebuilt", !build.prebuilt.empty()),
        std::pair("--target", !build.targets.empty()),
        std::pair("--source-dir", !build.sourceDirectory.empty()),
        std::pair("--explain", options.search.explain),
        std::pair("--reduce", options.search.reduce),
        std::pair("--narrow always", options.search.narrow == "always"),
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

/// Gives the job its verdict, and returns true, if its test needs hardware that is not here.
bool answerWithoutDevice(const Job &job, const Rules &rules) {
  const auto device = std::ranges::find_if(rules.devices, [&](const Device &one) {
    return one.tests.matches(job.finding->failure.test) && !fs::exists(one.file);
  });
  if (device == rules.devices.end())
    return false;
  for (const Job &each : withAlike({job}))
    each.finding->verdict = {
        .status = Status::NotReproduced,
        .notes = {fmt::format(
            "The test needs {}, and this machine has none ({} is missing), so nothing was "
            "built. To bisect it on a worker that has one, pass --remote.",
            device->name, device->file)}};
  return true;
}

/// Whether the verdict that the history gave the job answers the question. If not, it is dropped.
bool keepsStoredVerdict(const Job &job, const BisectOptions &options, const CommitRange &range) {
  const SearchFlags &search = options.search;
  const bool wantsMore = options.fresh || options.findFix || options.dryRun || search.explain ||
                         search.reduce || search.narrow == "always";
  const std::vector<Job> all = withAlike({job});
  const bool keeps = !wantsMore && std::ranges::all_of(all, [&](const Job &one) {
    const auto &verdict = one.finding->verdict;
    return verdict && range.positionOf(verdict->commits.at(0).id).value_or(0) > 0 &&
           (search.proof != "boundary" || verdict->proof != Proof::Revert);
  });
  for (const Job &one : keeps ? std::vector<Job>() : all)
    one.finding->verdict.reset();
  return keeps;
}

/// What is to be bisected, once the report has been read.
struct Request {
  const Context &context;
  const BisectOptions &options;
  Report &report;
  const Tree &badEnd;
  const CommitRange &range;
  const std::vector<Job> &jobs;
  std::optional<std::string> pinned;

  void giveVerdicts(const std::vector<Job> &open, const Repository &repository, Executor &executor,
                    const fs::path &journalFile, const std::function<Recipe()> &recipe) const {
    Journal journal(journalFile);
    Verdicts{context, options, report.origin, repository, range, pinned, executor, journal, recipe}
        .giveTo(open);
  }

  void offerUserBuild(const Recipe &recipe, const Workspace &workspace) const {
    if (recipe.userBuild || options.unattended || !options.build.prebuilt.empty() ||
        fs::exists(workspace.buildDirectory(recipe)))
      return;
    if (const fs::path found = findUserBuild(context.requireRepository()); !found.empty())
      announce(fmt::format("This starts with a whole build. To start from the one that you have, "
                           "stop it and add --build-dir {}",
                           shellJoin({fs::proximate(found)})));
  }

  void searchWith(const Recipe &recipe, const std::vector<Job> &open, Workspace &workspace) const {
    for (const std::string &notice : recipe.notices)
      addOnce(report.notices, notice);
    std::map<const Finding *, int> buildsBefore;
    for (const Job &job : withAlike(open))
      buildsBefore[job.finding] = job.finding->verdict.value_or(Verdict()).builds;
    LocalExecutor executor(workspace, recipe, context.rules);
    giveVerdicts(open, workspace.repository(), executor, workspace.directory() / "journal.jsonl",
                 [&] { return executor.currentRecipe(); });
    addOnce(report.notices, executor.reused());
    for (const Job &job : withAlike(open)) {
      if (auto &verdict = job.finding->verdict) {
        verdict->builds += buildsBefore[job.finding];
        if (recipe.kind != Recipe::Kind::Full)
          verdict->notes.push_back(
              fmt::format("Every trial was built with {}.", recipe.description));
      }
    }
  }

  /// Whether a few runs of the bad end show the failure.
  bool shows(const Recipe &recipe, const Job &job, const Failure &failure,
             Workspace &workspace) const {
    LocalExecutor executor(workspace, recipe, context.rules);
    Journal journal;
    Experiment experiment(executor, journal, failure, /*fresh=*/false);
    Trial badEnd = {.source = {range.bad().id}, .check = job.check};
    if (pinned)
      badEnd.testFiles[job.check.path] = FileContent{*pinned};
    return experiment.reproduce(badEnd, Patience::Once).failures > 0;
  }

  /// For a failure that does not show here: becomes more like the bot, in one way after another.
  void tryVariations(const Recipe &last, const Job &job, const Recipes &recipes) const {
    Finding &finding = *job.finding;
    Strings tried;
    for (const Recipe &recipe : recipes.variationsOf(last, job, finding.verdict->notes)) {
      announce(
          fmt::format("The failure does not show, so it is tried with {}.", recipe.description));
      std::optional<Workspace> named;
      Workspace &workspace =
          recipe.folder.empty()
              ? recipes.workspace
              : named.emplace(context.workDirectory, recipes.workspace.repository(), recipe.folder);
      Failure failure = finding.failure;
      // A mount and a file's permissions forbid a write in different words.
      if (recipe.kind == Recipe::Kind::ReadOnlySource)
        failure.signature = failure.signature.without("message");
      if (shows(recipe, job, failure, workspace)) {
        std::swap(finding.failure, failure);
        searchWith(recipe, {job}, workspace);
        std::swap(finding.failure, failure);
        return;
      }
      tried.push_back(recipe.description);
    }
    if (!tried.empty())
      finding.verdict->notes.push_back(
          fmt::format("Nor does it show with {}.", join(tried, ", or with ")));
  }

  /// Goes on to other recipes for the jobs that this one does not settle.
  void runWith(const Recipe &recipe, const std::vector<Job> &open, const Recipes &recipes) const {
    searchWith(recipe, open, recipes.workspace);
    std::optional<Recipe> next;
    std::vector<Job> unsettled;
    for (const Job &job : withAlike(open)) {
      const auto &verdict = job.finding->verdict;
      if (auto wider = verdict ? recipes.after(recipe, *verdict) : std::nullopt) {
        next = next ? next : wider;
        unsettled.push_back({job.finding, job.check});
      } else if (verdict && verdict->status == Status::NotReproduced && options.command.empty() &&
                 !verdict->revertedBy && verdict->probes.at(0).outcome == Outcome::Good) {
        tryVariations(recipe, {job.finding, job.check}, recipes);
      }
    }
    if (!next)
      return;
    announce(fmt::format("That may be the fault of the configuration, so the search starts again "
                         "with {}.",
                         next->description));
    runWith(*next, unsettled, recipes);
  }

  void runHere(Workspace &workspace) const {
    for (const Job &job : withAlike(jobs))
      if (job.check.kind == Check::Kind::LitTest)
        refuseSpaces(context.workDirectory,
                     pinned.value_or(badEnd.read(job.check.path).value_or("")),
                     "choose a --work-dir without one");
    const Recipes recipes = {context,
                             options.build,
                             options.buildDirectory,
                             report.origin.configuration,
                             badEnd,
                             range,
                             jobs,
                             pinned,
                             workspace};
    const Recipe recipe = recipes.first(options.dryRun);
    offerUserBuild(recipe, workspace);
    if (!options.dryRun) {
      runWith(recipe, jobs, recipes);
      return;
    }
    append(report.notices, recipe.notices);
    for (const Job &job : jobs)
      job.finding->plan =
          planOf({workspace.repository(), range, job.check, job.finding->failure, pinned},
                 job.finding->suspects, workspace, recipe, seriesOptionsOf(options));
  }

  void runOnWorkers() const {
    BotConfiguration bot = report.origin.configuration;
    append(bot.kept, options.build.cmakeArguments);
    RemoteExecutor executor(options.search.remote, context.workDirectory, badEnd.repository, bot,
                            options.build.buildTimeout);
    const fs::path home = Workspace::directoryFor(context.workDirectory, badEnd.repository);
    const FileLock lock(home / "remote.lock");
    lock.acquire(home);
    giveVerdicts(jobs, badEnd.repository, executor, home / "remote-journal.jsonl",
                 [&] { return Recipe{.settings = bot.kept}; });
  }
};

} // namespace

bool bisectReport(const Context &context, const BisectOptions &given, Report &report) {
  const Repository &user = context.requireRepository();
  const BisectOptions options = completed(given, context);
  if (options.tests.empty() && options.command.empty() &&
      std::ranges::all_of(report.findings, [](const Finding &finding) {
        return finding.failure.kind == FailureKind::Infra;
      })) {
    report.notices.emplace_back("There is nothing to bisect: no test or build failed for a reason "
                                "that a commit could have.");
    return true;
  }
  Origin &origin = report.origin;
  const bool remote = !options.search.remote.empty();
  const bool premerge = testsPullRequest(options, origin);
  if (!options.build.host.empty() && !(options.buildDirectory + options.build.prebuilt).empty())
    throw Error("--host builds its own tools; leave out --build-dir and --prebuilt");
  if (remote)
    refuseWhatWorkersCannotDo(context, options, report);
  else if (options.build.prebuilt.empty() && !options.dryRun)
    requireBuildTools();
  // The user's repository words the errors about its own history.
  std::optional<CommitRange> range;
  if (!premerge && !options.uncommitted)
    range = rangeOfCommits(context, options, report);
  std::optional<Workspace> workspace;
  if (!remote)
    workspace.emplace(context.workDirectory, user);
  const Repository &repository = range ? user : workspace.value().repository();
  if (options.uncommitted) {
    range = rangeOfUncommitted(context, options, workspace.value(), origin);
  } else if (!range) {
    rebuildMerge(user, workspace.value(), origin);
    range.emplace(workspace->repository(), origin.good, origin.bad);
  }
  const Tree tree = {repository, range->bad().id};
  selectTests(context, options.tests, tree, report);
  std::vector<Job> jobs = chooseJobs(context, options, tree, report);
  const bool lacksDevice = !remote && std::erase_if(jobs, [&](const Job &job) {
                                        return answerWithoutDevice(job, context.rules);
                                      }) > 0;
  const bool remembers = std::erase_if(jobs, [&](const Job &job) {
                           return keepsStoredVerdict(job, options, *range);
                         }) > 0;
  if (jobs.empty())
    return remembers && !lacksDevice;
  const Request request = {
      context, options, report, tree, *range, jobs, pinnedText(context, options.pinTest, jobs)};
  analyse(context, &tree, &*range, report, request.pinned);
  if (workspace)
    request.runHere(*workspace);
  else
    request.runOnWorkers();
  const std::vector<Job> all = withAlike(jobs);
  finishVerdicts(context, options, all, tree.repository, *range, origin);
  return !lacksDevice && std::ranges::all_of(all, [](const Job &job) {
    return !job.finding->verdict || isAnswer(job.finding->verdict->status);
  });
}

} // namespace culprit
