#include "bisect/BisectReport.h"

#include "bisect/GitBisect.h"
#include "bisect/LentDefaults.h"
#include "build/LentCache.h"
#include "build/UserChoices.h"
#include "experiment/Experiment.h"
#include "experiment/LocalExecutor.h"
#include "experiment/RemoteExecutor.h"
#include "run/Lit.h"
#include "sys/Progress.h"
#include "sys/Session.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

using Print = std::function<void(std::string_view)>;

/// The check under the names that `head` has for it.
RenamedCheck checkAt(const Tree &head, const Tree &reference, const Check &check,
                     const Failure &failure) {
  const Repository &repository = head.repository;
  if ((check.hasTestFile() && head.has(check.path)) || head.commit == reference.commit ||
      !isAncestor(repository, head.commit, reference.commit))
    return {1, check};
  RenamedCheck renamed(repository, CommitRange(repository, head.commit, reference.commit), check,
                       failure);
  if (check.hasTestFile() && renamed.checks[0].path.empty())
    renamed.checks[0].path = check.path;
  return renamed;
}

/// Throws Error where the test is absent by mistake, and not because it is newer.
bool isNewerThanCheckout(const Check &check, const Tree &head, const Tree &reference) {
  const Repository &repository = head.repository;
  if (!check.hasTestFile())
    return false;
  if (const auto text = readFile(repository.root() / check.path)) {
    refuseSpaces(repository.root(), *text,
                 "move the checkout, or use 'culprit bisect', which has one of its own");
    return false;
  }
  if (head.has(check.path))
    throw Error(fmt::format(
        "{} is in HEAD but not checked out; restore it, or widen the sparse checkout", check.path));
  if (!reference.has(check.path) &&
      repository.git({"log", "--all", "-1", "--format=%H", "--", check.path}).empty())
    throw Error(fmt::format("no commit has the test {}; check its name", check.path));
  return true;
}

/// Runs the trials that a remote bisection asks for, in a checkout of culprit's own.
Outcome work(Workspace &workspace, const Context &context, const Recipe &recipe,
             const Failure &failure, const std::vector<Trial> &trials, const Print &print) {
  LocalExecutor executor(workspace, recipe, context.rules);
  Journal journal;
  Experiment experiment(executor, journal, {failure}, /*fresh=*/false);
  const std::vector<RunResult> results = experiment.runNow(trials);
  ProbeRecord record;
  for (size_t index = 0; index < results.size(); ++index) {
    print(runLine(results[index], trials[index], index));
    addRun(record, results[index], experiment.judge(results[index]).outcome);
  }
  return record.outcome;
}

/// One failure is enough, but a pass may be luck.
void runUntilFailureOrSteadyPass(Experiment &experiment, const Trial &trial) {
  const Patience patience = trial.check.runsTest() ? Patience::Steady : Patience::Once;
  for (Tally tally; tally.failures == 0 && !hasEnoughRuns(tally, patience);)
    tally.add(experiment.observe(trial));
}

/// A build of two stages has two folders, and the user's can be only one of them. Returns it if it
/// is the first, and clears `given` unless it is the second.
fs::path lendAsStage(fs::path &given, const fs::path &source, Recipe &recipe) {
  if (given.empty())
    return {};
  requireBuildOf(source, given);
  if (fs::exists(given / "bin/clang") || fs::exists(given / "tools/clang"))
    return std::exchange(given, {});
  if (!fs::exists(given / "CMakeCache.txt") ||
      fs::equivalent(configuredSourceOf(given), source / recipe.sourceDirectory)) {
    recipe = withoutFirstStage(recipe);
  } else {
    announce(
        fmt::format("{} builds neither Clang nor this test, so it is not used.", given.string()));
    given.clear();
  }
  return {};
}

fs::path ownFolderFor(const Context &context, const Recipe &recipe) {
  const Repository &repository = context.requireRepository();
  return Workspace::directoryFor(context.workDirectory, repository) /
         ("build-" + digest({recipe.identity(), repository.root()}));
}

Outcome probeCheckout(const Context &context, const ProbeOptions &options, Recipe recipe,
                      const Failure &failure, const RenamedCheck &renamed, const Tree &head,
                      const LentDefaults &defaults) {
  const fs::path &source = head.repository.root();
  const fs::path home = Workspace::directoryFor(context.workDirectory, head.repository);
  const fs::path own = ownFolderFor(context, recipe);
  fs::path given = options.buildDirectory.empty()
                       ? ""
                       : fs::weakly_canonical(fs::absolute(options.buildDirectory));
  const fs::path firstStage = recipe.firstStage ? lendAsStage(given, source, recipe) : "";
  const fs::path build = given.empty() ? own : given;
  const std::string name = "probe-" + digest({firstStage.empty() ? build : firstStage});
  const FileLock lock(home / (name + ".lock"));
  lock.acquire(build);
  const BuildSite site = {.source = source,
                          .build = build,
                          .scratch = home / ("build-scratch-" + name),
                          .log = home / "logs" / fmt::format("{}-{}", shortId(head.commit), name) /
                                 "probe.log",
                          .sessionFile = home / (name + ".session"),
                          .borrowed = !given.empty(),
                          .label = shortId(head.commit),
                          .borrowedFirstStage = firstStage};
  endLeftovers(site.sessionFile, "/");
  fs::remove(site.log);
  std::optional<LentCache> cache;
  if (const fs::path lent = firstStage.empty() ? given : firstStage; !lent.empty()) {
    requireBuildOf(source, lent);
    LentCache::giveBack(lent);
    if (const auto entries = defaults.of(lent, {head.commit}))
      cache.emplace(lent, *entries);
  }

  CheckoutExecutor executor(site, recipe, context.rules, head);
  Journal journal;
  Experiment experiment(executor, journal, {.failure = failure, .formerNames = renamed.formerNames},
                        /*fresh=*/false);
  const Trial trial = {.source = {head.commit}, .check = renamed.checks[0]};
  runUntilFailureOrSteadyPass(experiment, trial);
  const ProbeRecord &record = experiment.records().front();
  if (record.outcome == Outcome::Untestable)
    announce(fmt::format("{} skip: {} (log: {})", site.label, record.reason, record.log));
  else
    announce(fmt::format("{} {}: {} (log: {})", site.label,
                         record.outcome == Outcome::Bad ? "bad" : "good", failure.title(),
                         record.log));
  return record.outcome;
}

/// Builds as the probes did, and takes what it can from their folder.
Recipe recipeOfControl(const Context &context, const ProbeOptions &options, Recipe recipe,
                       const Failure &failure, const Tree &tree, const LentDefaults &defaults) {
  const bool isLent = !options.buildDirectory.empty();
  const fs::path build = isLent ? fs::path(options.buildDirectory) : ownFolderFor(context, recipe);
  if (recipe.firstStage || !fs::exists(build / "build.ninja") ||
      fs::exists(build / "CMakeLists.txt"))
    return recipe;
  LentCache::giveBack(build);
  UserBuild probes(build, tree.repository);
  if (isLent) {
    Strings sides = {tree.commit};
    append(sides, tree.repository.commit(tree.commit).parents);
    return leavingOut(defaults.of(build, sides).value_or(Strings()),
                      recipeOf(std::move(probes), options.build, {failure}, tree));
  }
  // Each side gets its own defaults, as each probe did.
  probes.cache.clear();
  recipe.userBuild = std::make_shared<UserBuild>(std::move(probes));
  return recipe;
}

/// Every commit would pass for good in a build that cannot show the failure.
void requireSanitizer(const ProbeOptions &options, const Recipe &recipe, const Failure &failure,
                      const BotConfiguration &bot, const Tree &tree) {
  const fs::path lent = options.buildDirectory;
  if (cannotShow(recipe, failure, bot) &&
      (lent.empty() || !fs::exists(lent / "CMakeCache.txt") ||
       cannotShow(recipeOf(UserBuild(lent, tree.repository), options.build, {}, tree), failure,
                  bot)))
    throw Error("only a build with MemorySanitizer and an instrumented C++ library can show this "
                "failure; name one with --build-dir");
}

} // namespace

Outcome probe(const Context &context, const ProbeOptions &options, const Print &print) {
  const Repository &repository = context.requireRepository();
  const Tree head = {repository, repository.resolve("HEAD", "revision")};
  const Tree reference = {repository, referenceCommit(head)};
  Report report = readInput(context, options.input);
  selectTests(context, options.tests, reference, report);
  const auto finding = std::ranges::find_if(report.findings, [&](const Finding &one) {
    return checkFor(one.failure, &reference, context.rules).has_value();
  });
  if (finding == report.findings.end())
    throw Error("the input has no failure that can be run here; name a test with --test");
  Failure &failure = finding->failure;
  placeInTree(failure, reference);
  std::optional<Workspace> workspace;
  std::vector<Trial> trials;
  if (options.runs > 0)
    trials =
        trialsIn(readFile(options.input.path).value_or(""),
                 {workspace.emplace(context.workDirectory, repository).repository(), head.commit},
                 context.rules);
  const Check check = trials.empty() || !trials.back().check.tests.empty()
                          ? checkFor(failure, &reference, context.rules).value()
                          : trials.back().check;
  const std::vector<Needs> needs = {check.needs(reference, context.rules)};
  const BotConfiguration &bot = report.origin.configuration;
  const Recipe recipe = makeRecipe(options.build, bot, {failure}, needs, reference, context.rules);
  requireBuildTools();
  if (!trials.empty())
    return work(*workspace, context, recipe, failure, trials, print);

  requireCheckedOut(head);
  requireSanitizer(options, recipe, failure, bot, reference);
  const RenamedCheck renamed = checkAt(head, reference, check, failure);
  const LentDefaults defaults = {context, options.build, reference, needs};
  Outcome outcome = Outcome::Absent;
  if (isNewerThanCheckout(renamed.checks[0], head, reference))
    announce(fmt::format("{} good: {} does not exist yet", shortId(head.commit), check.path));
  else
    outcome = probeCheckout(context, options, recipe, failure, renamed, head, defaults);
  if (const auto commit = commitThatGitNames(head, outcome)) {
    const Tree named = {repository, *commit};
    confirmFirstBad(context, named,
                    recipeOfControl(context, options, recipe, failure, named, defaults), failure,
                    checkAt(named, reference, check, failure));
  }
  return outcome;
}

} // namespace culprit
