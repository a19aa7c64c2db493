#include "experiment/LocalExecutor.h"

#include "build/CrossBuild.h"
#include "build/Freshness.h"
#include "build/Ninja.h"
#include "culprit/support/Error.h"
#include "model/CMakeSettings.h"
#include "run/Prebuilt.h"
#include "run/StandIns.h"
#include "run/TestRunner.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <numeric>

namespace culprit {
namespace {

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

Overlay changedFilesOf(const Trial &trial) {
  Overlay files = trial.testFiles;
  files.insert(trial.source.patched.begin(), trial.source.patched.end());
  return files;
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
  append(parts, trial.settings);
  if (trial.native || !trial.withoutSettings.empty())
    parts.push_back(recipeOf(trial).identity());
  return digest(parts);
}

std::string LocalExecutor::keyOf(const Trial &trial) const {
  Strings parts = trial.check.identity();
  append(parts, {stateKey(trial, changedFilesOf(trial)), trial.after ? keyOf(*trial.after) : ""});
  return digest(parts);
}

std::string LocalExecutor::logOf(const Trial &trial) const {
  return workspace.directory() / "logs" /
         fmt::format("{}-{}", shortId(trial.source.commit), keyOf(trial)) / "probe.log";
}

Recipe LocalExecutor::recipeOf(const Trial &trial) const {
  Recipe own = recipe;
  if (trial.native) {
    own.host = nullptr;
    own.chooseProcessor();
  }
  if (!trial.withoutSettings.empty()) {
    // What the cache files set is then given one by one.
    own.cacheFiles.clear();
    own.fromCacheFiles.clear();
    std::erase_if(own.settings,
                  [&](auto &setting) { return isIn(setting, trial.withoutSettings); });
  }
  append(own.settings, trial.settings);
  return own;
}

BuildSite LocalExecutor::siteOf(const Trial &trial) const {
  return {.source = workspace.source(),
          .build = workspace.buildDirectory(recipeOf(trial)),
          .scratch = workspace.scratch(),
          .log = logOf(trial),
          .sessionFile = workspace.sessionFile(),
          .label = trial.label(),
          .warmStart = warmStart.get()};
}

bool LocalExecutor::hasTest(const Trial &trial) const {
  const std::string &path = trial.check.path;
  return trial.check.kind != Check::Kind::LitTest || trial.testFiles.contains(path) ||
         (!path.empty() && workspace.repository().entry(trial.source.commit, path));
}

fs::path LocalExecutor::prebuiltFor(const Trial &trial) {
  // Nobody has prebuilt a revert or another configuration.
  if (recipe.options.prebuilt.empty() ||
      !isIn(trial.check.kind, std::array{Check::Kind::LitTest, Check::Kind::Command}) ||
      !trial.source.reverted.empty() || !trial.source.patched.empty() || !trial.settings.empty())
    return {};
  const std::string &commit = trial.source.commit;
  if (!prebuilt.contains(commit))
    prebuilt[commit] = askForTools(recipe.options, commit, siteOf(trial));
  return prebuilt[commit];
}

std::vector<RunResult> LocalExecutor::run(const std::vector<Trial> &trials) {
  std::set<bool> origins;
  for (const Trial &trial : trials)
    if (hasTest(trial))
      origins.insert(!prebuiltFor(trial).empty());
  mixedOrigins |= origins.size() > 1;
  if (usesPrebuilt == origins.contains(false))
    discardPrepared();
  usesPrebuilt = !origins.contains(false);
  return BuildingExecutor::run(trials);
}

void LocalExecutor::discardPrepared() {
  prepared.clear();
  workspace.setWritable(true);
  if (!vacated.empty())
    KeptTools(std::exchange(vacated, {})).restore();
}

bool LocalExecutor::installKeptTools(const Trial &trial, const KeptTools &kept, const Recipe &own) {
  const auto found = kept.find(buildKey(trial));
  if (!found || !std::ranges::all_of(targetsOf(trial.check, site, own, rules, found->targets, more),
                                     [&](auto &target) { return isIn(target, found->built); }))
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
  if (!hasTest(trial))
    return {RunResult::Kind::Absent};
  if (keyOf(trial) == prepared)
    return {RunResult::Kind::Passed};
  discardPrepared();
  site = siteOf(trial);
  usedFolders.insert(site.build);
  const KeptTools kept(site.build);
  kept.restore();

  const Repository &repository = workspace.repository();
  const std::string &commit = trial.source.commit;
  const Overlay files = changedFilesOf(trial);
  const Tree tree = {repository, files.empty() ? commit : commitOverlay(repository, commit, files)};
  const Recipe own = recipeOf(trial);
  const Strings folders =
      wholeTree ? Strings() : foldersToCheckOut(tree, own, {trial.check}, rules);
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
    Build build = buildFor(trial.check, site, own, rules, wanted, tree, commit);
    if (build.didWork)
      builtStates.insert(buildKey(trial));
    result = std::move(build.result);
    tools = std::move(build.tools);
    if (result.kind != RunResult::Kind::Passed || !trial.check.runsTest())
      return result;
    kept.keep(buildKey(trial), tools, site);
    vacated = site.build;
    kept.vacate();
    kept.install(buildKey(trial));
  }
  if (own.host != nullptr && installed.empty())
    runUnderEmulator(*own.host, site.build, tools.programs);
  site.readOnlySource = recipe.kind == Recipe::Kind::ReadOnlySource;
  workspace.setWritable(!site.readOnlySource);
  prepared = keyOf(trial);
  return result;
}

std::optional<BuildGraph> LocalExecutor::buildGraph(const Trial &trial) {
  discardPrepared();
  const BuildSite where = siteOf(trial);
  const KeptTools kept(where.build);
  kept.restore();
  // A build that failed has not said what it reads.
  const auto built = kept.find(buildKey(trial));
  if (!built || !recipe.hasWholeGraph() || !fs::exists(where.build / "build.ninja"))
    return std::nullopt;
  return BuildGraph(where, built->built);
}

std::string LocalExecutor::trace(const Trial &trial) {
  // A clue is not worth a build.
  if (usesPrebuilt || recipe.host != nullptr || !recipe.hasWholeGraph() ||
      !KeptTools(siteOf(trial).build).find(buildKey(trial)) || !findProgram("nm") ||
      prepare(trial).kind != RunResult::Kind::Passed)
    return "";
  BuildSite traced = site;
  const fs::path file = traced.tracing.emplace(Tracing{site.build, site.scratch / "trace"}).file;
  fs::remove(file);
  const StandIns standIns(site, tools.unbuiltPrograms);
  try {
    TestRunner{traced, recipe, rules, tools.programs, {}}.run(trial.check);
  } catch (const MachineTrouble &) {
    return ""; // if the trouble is not the tracing's own, the next trial meets it
  }
  return readFile(file).value_or("");
}

double LocalExecutor::secondsToBuildAfresh(const Trial &trial) {
  discardPrepared();
  const BuildSite where = siteOf(trial);
  if (usesPrebuilt || recipe.firstStage || !fs::exists(where.build / ".ninja_deps"))
    return HUGE_VAL;
  const BuildGraph graph(where, {});
  return std::reduce(graph.seconds().begin(), graph.seconds().end());
}

fs::path LocalExecutor::toolsOf(const Trial &trial) {
  if (recipe.host != nullptr || prepare(trial).kind != RunResult::Kind::Passed)
    return {};
  return installed.empty() ? KeptTools(site.build).folderOf(buildKey(trial)) / "bin" : installed;
}

std::map<std::string, bool> LocalExecutor::runBeside(const Trial &trial, const Strings &tests) {
  if (usesPrebuilt || prepare(trial).kind != RunResult::Kind::Passed)
    return {};
  const StandIns standIns(site, tools.unbuiltPrograms);
  return TestRunner{site, recipe, rules, tools.programs, {}}.runTogether(tests);
}

Strings LocalExecutor::undefinedSymbolsOf(const std::string &commit, const std::string &source) {
  Trial trial = {.source = {commit}, .check = {Check::Kind::Configure}};
  if (prepare(trial).kind != RunResult::Kind::Passed)
    return {};
  trial.check = {Check::Kind::Build, source, objectOf(site, source)};
  if (trial.check.target.empty() || prepare(trial).kind != RunResult::Kind::Passed)
    return {};
  static const Regex undefined(R"((?m)^ +U (.+)$)");
  const std::string listing =
      culprit::run({.arguments = {requireProgram("nm", "binutils"), "--undefined-only",
                                  "--demangle", site.build / trial.check.target}})
          .output;
  Strings symbols;
  for (const Match &match : undefined.searchAll(listing))
    symbols.push_back(match.str(1));
  return symbols;
}

bool LocalExecutor::haveEqualTools(const Trial &left, const Trial &right) {
  return !usesPrebuilt && KeptTools(siteOf(left).build).areEqual(buildKey(left), buildKey(right));
}

bool LocalExecutor::namesOmittedFile(const Trial &trial, const RunResult &result) const {
  return std::ranges::any_of(
      pathsNamedIn(result.output, site.source), [&](const std::string &path) {
        return !fs::exists(site.source / path) && !trial.source.patched.contains(path) &&
               workspace.repository().entry(trial.source.commit, path);
      });
}

bool LocalExecutor::dropShortcut(const Trial &trial, const RunResult &result, Surprise surprise) {
  // A script may miss a file and say no more than its exit status.
  const bool saysLittle =
      surprise.unconfirmed && std::ranges::any_of(result.failures, [](const Failure &failure) {
        return failure.kind == FailureKind::ExitCode || failure.kind == FailureKind::Unresolved;
      });
  // What is only partly undone often does not compile.
  const bool unexplained = surprise.untestable && (trial.source.patched.empty() ||
                                                   result.obstacle != RunResult::Obstacle::Ninja);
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

void LocalExecutor::distrustBuilds() {
  useWholeTree();
  forgetBuilds();
  if (mixedOrigins && !recipe.options.prebuilt.empty()) {
    announce("The prebuilt tools differ from those built here, so they are no longer used.");
    recipe.options.prebuilt.clear();
  }
}

} // namespace culprit
