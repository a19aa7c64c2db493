#include "experiment/LocalExecutor.h"

#include "build/BuildGraph.h"
#include "build/Freshness.h"
#include "culprit/support/Error.h"
#include "experiment/OldFileCheck.h"
#include "model/CMakeSettings.h"
#include "run/TestRunner.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr auto lastBuiltFile = "CMakeFiles/culprit-last-built";

/// Changes when the compiler is upgraded.
std::string compilerIdentity(const Recipe &recipe) {
  const std::string name =
      settingOf(recipe.settings, "CMAKE_CXX_COMPILER").value_or(environmentValue("CXX"));
  const fs::path path =
      contains(name, "/") ? fs::path(name) : findProgram(name.empty() ? "c++" : name).value_or("");
  std::error_code error;
  return fmt::format("{} {}", fs::canonical(path, error).string(),
                     fs::last_write_time(path, error).time_since_epoch().count());
}

/// What a result depends on besides the source. Stored journals are keyed by it.
std::string environmentOf(const Recipe &recipe) {
  const BuildOptions &options = recipe.options;
  return digest({recipe.identity(), compilerIdentity(recipe), options.setup, options.prebuilt,
                 options.lit, join(options.targets, " "), std::to_string(options.testTimeout),
                 std::to_string(options.buildTimeout), options.fullCheckout ? "full" : "",
                 recipe.kind == Recipe::Kind::ReadOnlySource ? "read-only" : ""});
}

} // namespace

LocalExecutor::LocalExecutor(Workspace &workspace, Recipe recipe, const Rules &rules)
    : BuildingExecutor(std::move(recipe), rules), workspace(workspace),
      wholeTree(this->recipe.options.fullCheckout) {
  if (this->recipe.userBuild)
    warmStart = std::make_unique<WarmStart>(*this->recipe.userBuild);
}

LocalExecutor::~LocalExecutor() {
  try {
    LocalExecutor::discardPrepared();
  } catch (const std::exception &) {
    return; // the next run brings the build folder back
  }
}

std::string LocalExecutor::stateKey(const Trial &trial, const Overlay &files) const {
  Strings parts = {environmentOf(recipe), workspace.repository().commit(trial.source.commit).tree};
  // The user's commands may look at the commit itself.
  if (!recipe.options.setup.empty() || !recipe.options.prebuilt.empty())
    parts.push_back(trial.source.commit);
  for (const auto &[path, content] : files)
    append(parts, {path, content ? std::to_string(content->mode) + content->text : ""});
  append(parts, trial.configuration.settings);
  if (trial.configuration.native || !trial.configuration.without.empty())
    parts.push_back(recipeOf(trial).identity());
  return digest(parts);
}

const std::optional<Overlay> &LocalExecutor::filesOf(const Trial &trial) {
  const auto [known, isNew] = overlays.try_emplace(Trial{trial.source}.key());
  if (isNew)
    known->second = culprit::filesOf(workspace.repository(), trial.source);
  return known->second;
}

Overlay LocalExecutor::codeOf(const Trial &trial) {
  Overlay files = filesOf(trial).value();
  std::erase_if(files, [&](auto &file) { return trial.check.onlyReads(file.first); });
  return files;
}

std::string LocalExecutor::runKey(const Trial &trial) {
  // Journals of release 0.1 have these keys, in which a number stands for the kind.
  const Strings numbered = {"lit-test", "unit-test", "build", "configure", "command"};
  const Check &check = trial.check;
  Strings parts = {std::to_string(std::ranges::find(numbered, check.kind->name) - numbered.begin()),
                   check.path, check.target, check.filter};
  addOnce(parts, check.generatesFirst ? "generates first" : "");
  addOnce(parts, check.command);
  addOnce(parts, check.directory);
  addOnce(parts, check.measure);
  addOnce(parts, recipe.suiteNameOf(check.path));
  append(parts, check.tests);
  append(parts, {stateKey(trial, filesOf(trial).value()),
                 trial.after.empty() ? "" : runKey(trial.after[0])});
  return digest(parts);
}

Terms LocalExecutor::termsFor(const Trial &trial, const Question & /*question*/) {
  if (!filesOf(trial))
    return {.refusal = "its changes conflict", .recipe = &recipe};
  // A clue is not worth a build.
  const bool canTrace = trial.capture == Capture::Trace && recipe.host == nullptr &&
                        recipe.hasWholeGraph() && prebuiltFor(trial).empty() &&
                        KeptTools(folderOf(trial)).find(buildKey(trial)) && findProgram("nm");
  const bool lacksBuild =
      trial.capture == Capture::Trace ? !canTrace : !trial.check.tests.empty() && usesPrebuilt;
  return {lacksBuild ? "it would take a build of its own" : "",
          environmentOf(recipe),
          runKey(trial),
          &recipe,
          nullptr,
          readFile(folderOf(trial) / lastBuiltFile).value_or("")};
}

Recipe LocalExecutor::recipeOf(const Trial &trial) const {
  Recipe own = recipe;
  if (trial.configuration.native) {
    own.host = nullptr;
    own.chooseProcessor();
  }
  if (!trial.configuration.without.empty()) {
    // What the cache files set is then given one by one.
    own.cacheFiles.clear();
    own.fromCacheFiles.clear();
    std::erase_if(own.settings,
                  [&](auto &setting) { return isIn(setting, trial.configuration.without); });
  }
  append(own.settings, trial.configuration.settings);
  return own;
}

BuildSite LocalExecutor::siteOf(const Trial &trial) {
  return {.source = workspace.source(),
          .build = folderOf(trial),
          .scratch = workspace.scratch(),
          .log = workspace.directory() / "logs" /
                 fmt::format("{}-{}", shortId(trial.source.commit), runKey(trial)) / "probe.log",
          .sessionFile = workspace.sessionFile(),
          .label = trial.label(),
          .warmStart = warmStart.get()};
}

bool LocalExecutor::hasTest(const Trial &trial) {
  const std::string &path = trial.check.path;
  const Overlay &files = filesOf(trial).value();
  return !trial.check.hasTestFile() ||
         (files.contains(path)
              ? files.at(path).has_value()
              : !path.empty() && workspace.repository().entry(trial.source.commit, path));
}

fs::path LocalExecutor::prebuiltFor(const Trial &trial) {
  // Nobody has prebuilt a revert or another configuration.
  if (recipe.options.prebuilt.empty() || !trial.check.kind->takesInstalledTools ||
      !codeOf(trial).empty() || !trial.configuration.settings.empty())
    return {};
  const std::string &commit = trial.source.commit;
  if (!prebuilt.contains(commit))
    prebuilt[commit] = askForTools(recipe.options, commit, siteOf(trial));
  return prebuilt[commit];
}

std::vector<RunResult> LocalExecutor::run(const std::vector<Trial> &trials,
                                          const Question &question) {
  if (trials.at(0).capture == Capture::Graph)
    return {readGraph(trials[0])};
  std::set<bool> origins;
  for (const Trial &trial : trials)
    if (hasTest(trial))
      origins.insert(!prebuiltFor(trial).empty());
  mixedOrigins |= origins.size() > 1;
  if (usesPrebuilt == origins.contains(false))
    discardPrepared();
  usesPrebuilt = !origins.contains(false);
  try {
    return BuildingExecutor::run(trials, question);
  } catch (const MachineTrouble &) {
    if (trials[0].capture != Capture::Trace)
      throw;
    return {{}}; // if the trouble is not the tracing's own, the next trial meets it
  }
}

void LocalExecutor::discardPrepared() {
  prepared.clear();
  workspace.setWritable(true);
  if (!vacated.empty())
    KeptTools(std::exchange(vacated, {})).restore();
}

bool LocalExecutor::installKeptTools(const Trial &trial, const KeptTools &kept, const Recipe &own) {
  const auto found = kept.find(buildKey(trial));
  const auto exists = [&](const std::string &name) { return found->targets.contains(name); };
  const auto wanted =
      found ? targetsOf(needsOf(trial.check), site, own, exists, more) : std::nullopt;
  if (!wanted || more.listsSuite ||
      !std::ranges::all_of(*wanted, [&](auto &target) { return isIn(target, found->built); }))
    return false;
  vacated = site.build;
  kept.vacate();
  Builder(site, own, rules).setUp(trial.source.commit);
  if (!kept.areCurrent(buildKey(trial)))
    return false;
  kept.install(buildKey(trial));
  tools = *found;
  return true;
}

RunResult LocalExecutor::prepare(const Trial &trial) {
  RunResult result = provideTools(trial);
  if (!vacated.empty() && installed.empty())
    makeFileCheckDump(vacated, trial.capture == Capture::Output);
  return result;
}

RunResult LocalExecutor::provideTools(const Trial &trial) {
  if (runKey(trial) == prepared)
    return {RunResult::Kind::Passed};
  discardPrepared();
  site = siteOf(trial);
  if (!hasTest(trial))
    return {RunResult::Kind::Absent};
  usedFolders.insert(site.build);
  const KeptTools kept(site.build);
  kept.restore();

  const Repository &repository = workspace.repository();
  const std::string &commit = trial.source.commit;
  const Overlay &files = filesOf(trial).value();
  const Tree tree = {repository, files.empty() ? commit : commitOverlay(repository, commit, files)};
  const Recipe own = recipeOf(trial);
  const Strings folders =
      wholeTree ? Strings() : foldersToCheckOut(tree, own, {trial.check.needs(tree, rules)}, rules);
  showStatus(site.label + ": checking out");
  workspace.checkOut(tree.commit, folders);

  RunResult result = {RunResult::Kind::Passed};
  installed = usesPrebuilt ? prebuiltFor(trial) : fs::path();
  if (installed.empty() && !(trial.check.runsTest() && installKeptTools(trial, kept, own))) {
    if (!vacated.empty()) { // --setup has run for tools that turned out to be stale
      discardPrepared();
      workspace.checkOut(tree.commit, folders);
    }
    // What another test needed of this state stays, so that the two do not take turns building.
    MoreTargets wanted = more;
    append(wanted.named, kept.find(buildKey(trial)).value_or(Tools()).built);
    Build build = buildFor(needsOf(trial.check), site, own, rules, wanted, tree, commit);
    result = std::move(build.result);
    result.isNewBuild = build.didWork && builtStates.insert(buildKey(trial)).second;
    tools = std::move(build.tools);
    if (result.kind != RunResult::Kind::Passed || !trial.check.runsTest())
      return result;
    if (workspace.isUsers(commit))
      writeFile(site.build / lastBuiltFile, commit);
    kept.keep(buildKey(trial), tools, site);
    vacated = site.build;
    kept.vacate();
    kept.install(buildKey(trial));
  }
  if (own.host != nullptr && installed.empty())
    runUnderEmulator(*own.host, site.build, tools.programs);
  site.readOnlySource = recipe.kind == Recipe::Kind::ReadOnlySource;
  workspace.setWritable(!site.readOnlySource);
  toolsFolder = installed.empty() ? kept.folderOf(buildKey(trial)) : installed;
  prepared = runKey(trial);
  return result;
}

RunResult LocalExecutor::readGraph(const Trial &trial) {
  discardPrepared();
  const BuildSite where = siteOf(trial);
  const KeptTools kept(where.build);
  kept.restore();
  if (!prebuiltFor(trial).empty() || recipe.firstStage || !fs::exists(where.build / ".ninja_deps"))
    return {};
  // A build that failed has not said what it reads.
  const auto built = kept.find(buildKey(trial));
  auto graph = std::make_shared<BuildGraph>(where, built.value_or(Tools()).built);
  graph->isWhole = built && recipe.hasWholeGraph();
  return {.graph = std::move(graph)};
}

bool LocalExecutor::namesOmittedFile(const Trial &trial, const RunResult &result) {
  return std::ranges::any_of(
      pathsNamedIn(result.output, site.source), [&](const std::string &path) {
        return !fs::exists(site.source / path) && !filesOf(trial)->contains(path) &&
               workspace.repository().entry(trial.source.commit, path);
      });
}

bool LocalExecutor::dropShortcut(const Trial &trial, const RunResult &result, Surprise surprise) {
  // A test's script may miss a file and say no more than its exit status. A command of the user's
  // does not run in this checkout.
  const bool saysLittle =
      surprise.unconfirmed && trial.check.command.empty() &&
      std::ranges::any_of(result.failures, [](const Failure &failure) {
        return failure.kind == FailureKind::ExitCode || failure.kind == FailureKind::Unresolved;
      });
  // What is only partly undone often does not compile.
  const bool unexplained = surprise.untestable &&
                           (trial.check.command.empty() || !result.ranTest()) &&
                           (codeOf(trial).empty() || result.obstacle != RunResult::Obstacle::Ninja);
  if (!wholeTree && (unexplained || saysLittle || namesOmittedFile(trial, result)) &&
      useWholeTree())
    return true;
  return BuildingExecutor::dropShortcut(trial, result, surprise);
}

void LocalExecutor::forgetBuilds() {
  discardPrepared();
  for (const fs::path &folder : usedFolders) {
    KeptTools(folder).forgetAll();
    Freshness::forget(folder);
  }
}

bool LocalExecutor::useWholeTree() {
  if (wholeTree || !workspace.omitsFiles())
    return false;
  announce("The sparse checkout may lack a file, so every file is checked out from now on.");
  wholeTree = true;
  forgetBuilds();
  return true;
}

bool LocalExecutor::distrust(Doubt doubt) {
  if (doubt == Doubt::FewTools || doubt == Doubt::UnbuiltFiles) {
    doubtOfTools = more.wholeSuite ? std::nullopt : std::optional(doubt);
    return !more.wholeSuite;
  }
  const bool wasSparse = useWholeTree();
  if (doubt == Doubt::SparseCheckout)
    return wasSparse;
  forgetBuilds();
  if (mixedOrigins && !recipe.options.prebuilt.empty()) {
    announce("The prebuilt tools differ from those built here, so they are no longer used.");
    recipe.options.prebuilt.clear();
  }
  return true;
}

} // namespace culprit
