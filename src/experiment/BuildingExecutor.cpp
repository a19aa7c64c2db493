#include "experiment/BuildingExecutor.h"

#include "run/StandIns.h"
#include "run/TestRunner.h"
#include "sys/OpenedFiles.h"
#include "sys/Progress.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool endAlike(const RunResult &left, const RunResult &right) {
  const auto hasFailuresOf = [](const RunResult &one, const RunResult &other) {
    return std::ranges::all_of(other.failures, [&](const Failure &failure) {
      return one.find(failure.signature) != nullptr;
    });
  };
  return left.kind == right.kind && left.obstacle == right.obstacle && hasFailuresOf(left, right) &&
         hasFailuresOf(right, left);
}

void addCost(RunResult &result, const RunResult &further) {
  result.buildSeconds += further.buildSeconds;
  result.isNewBuild |= further.isNewBuild;
}

} // namespace

Strings pathsNamedIn(std::string_view output, const fs::path &folder) {
  std::set<std::string> paths;
  for (const Match &match :
       Regex(Regex::quote(folder.string()) + R"(/([\w./+@-]*[\w+]))").searchAll(output))
    paths.insert(normalPath(match[1]));
  return {paths.begin(), paths.end()};
}

Needs BuildingExecutor::needsOf(const Check &check) const {
  return check.needs(
      [&](const std::string &test) {
        return LitTest::parse(test, readFile(site.source / test).value_or(""));
      },
      rules);
}

std::vector<RunResult> BuildingExecutor::run(const std::vector<Trial> &trials,
                                             const Question &question) {
  std::vector<RunResult> results;
  for (bool wasBuilt = false; results.size() < trials.size();) {
    const Trial &trial = trials[results.size()];
    RunResult result = runOne(trial);
    const Outcome outcome = question.outcomeOf(result);
    const bool untestable =
        outcome == Outcome::Untestable && result.kind != RunResult::Kind::Absent;
    const bool unconfirmed =
        question.isUnconfirmed && (untestable || question.failure.kind == FailureKind::Unknown);
    result.isNewBuild |= std::exchange(wasBuilt, false);
    const bool droppedShortcut = trial.capture == Capture::Nothing &&
                                 (untestable || outcome == Outcome::Bad) &&
                                 dropShortcut(trial, result, {untestable, unconfirmed});
    const auto doubt = droppedShortcut ? std::nullopt : std::exchange(doubtOfTools, std::nullopt);
    if (droppedShortcut || ((doubt || mayLackDependency(trial, result, question)) &&
                            wholeSuiteMatters(trial, result, doubt == Doubt::UnbuiltFiles))) {
      wasBuilt = result.isNewBuild;
      results.clear();
    } else {
      results.push_back(std::move(result));
    }
  }
  return results;
}

RunResult BuildingExecutor::runOne(const Trial &trial) {
  const fs::path seed = trial.after.empty() ? fs::path() : leftoversOf(trial.after[0]);
  RunResult built = prepare(trial);
  built.log = site.log;
  if (built.kind != RunResult::Kind::Passed || trial.check.kind->run == nullptr)
    return built;
  site.suiteName = recipe.suiteNameOf(trial.check.path);
  BuildSite where = site;
  if (trial.capture == Capture::Trace)
    fs::remove(where.tracing.emplace(Tracing{site.build, site.scratch / "trace"}).file);
  std::optional<StandIns> standIns;
  Strings absent = tools.unbuiltPrograms;
  std::vector<fs::path> watchedPaths;
  for (const std::string &file : watched) {
    addOnce(absent, file);
    watchedPaths.push_back(site.build / file);
  }
  if (installed.empty())
    standIns.emplace(site, absent);
  const OpenedFiles opened(watchedPaths);
  showStatus(site.label + ": testing");
  RunResult result = runCheck(trial.check, {where, recipe, rules, tools.programs, installed,
                                            trial.capture == Capture::Output, seed});
  openedWatched |= opened.any();
  const StandIns::Calls calls = standIns ? standIns->takeCalls() : StandIns::Calls();
  standIns.reset();
  if (recipe.options.testTimeout < recipe.botsTimeout &&
      std::ranges::count(result.failures, FailureKind::Timeout, &Failure::kind) > 0)
    result = {.reason =
                  fmt::format("--test-timeout stopped it before the bot's limit of {} seconds",
                              recipe.botsTimeout),
              .testSeconds = result.testSeconds};
  calledByLit = calls.byLit;
  result.trace = where.tracing ? readFile(where.tracing->file).value_or("") : "";
  result.tools = toolsFolder;
  result.log = site.log;
  if (alsoBuild(calls.byTest))
    result = runOne(trial);
  addCost(result, built);
  return result;
}

fs::path BuildingExecutor::leftoversOf(const Trial &trial) {
  if (const auto known = leftovers.find(trial.key()); known != leftovers.end())
    return known->second;
  const bool ran = runOne(trial).ranTest();
  const fs::path copy = site.scratch / "leftovers" / std::to_string(leftovers.size());
  fs::remove_all(copy);
  makeDirectories(copy);
  const fs::path output =
      TestRunner{site, recipe, rules, {}, installed}.outputDirectory(trial.check.path);
  if (ran && fs::exists(output))
    fs::copy(output, copy, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  return leftovers[trial.key()] = copy;
}

bool BuildingExecutor::alsoBuild(const Strings &outputs) {
  Strings added;
  for (const std::string &output : outputs)
    if (tools.unbuilt.contains(output) && !isIn(output, more.named))
      added.push_back(output);
  if (added.empty())
    return false;
  announce(fmt::format("The test also needs {}, which is built from now on.", join(added, ", ")));
  append(more.named, added);
  discardPrepared();
  return true;
}

bool BuildingExecutor::dropShortcut(const Trial &trial, const RunResult &result,
                                    Surprise surprise) {
  using Obstacle = RunResult::Obstacle;
  // What LLVM's tools say of a back end that is missing.
  static const Regex lacksBackend("unable to get target|No available targets|invalid target");
  if (!trial.check.runsTest() || !(surprise.untestable || surprise.unconfirmed))
    return false;
  // What only lit.cfg.py calls cannot be why a test fails otherwise, once it has shown the failure.
  const bool mayLackFeature = surprise.unconfirmed || result.kind != RunResult::Kind::Failed;
  if (result.ranTest() && (alsoBuild(pathsNamedIn(result.output, site.build)) ||
                           (surprise.untestable && mayLackFeature && alsoBuild(calledByLit))))
    return true;
  // More back ends may take hours, which only the bad end is worth.
  const bool mayLackBackend = result.obstacle == Obstacle::CMake ||
                              result.obstacle == Obstacle::Unsupported ||
                              lacksBackend.matches(result.output);
  if (!surprise.unconfirmed || !recipe.guessesBackends || !mayLackBackend)
    return false;
  announce("The test may lack a back end, so the default ones are built.");
  recipe.buildAllBackends();
  discardPrepared();
  return true;
}

bool BuildingExecutor::mayLackDependency(const Trial &trial, const RunResult &result,
                                         const Question &question) {
  static const Regex lacksProgram(R"(command not found|: not found|(?:status|Code): 127\b)");
  // lit.cfg.py may offer a feature only once it finds some file of the build.
  static const Regex lacksFeature("unavailable features|limit_to_features");
  static const Regex ofConfiguration(
      R"(system-|-registered-target|asserts|target[=-]|host|native|default_triple|zlib|zstd)");
  // Only the bad end is worth such a build. Once that has passed, the few tools are
  // enough; and the configurations after Core are tried only where it has.
  if (!question.isUnconfirmed || trial.capture != Capture::Nothing ||
      recipe.kind > Recipe::Kind::Core)
    return false;
  if (result.kind == RunResult::Kind::Passed)
    settledTests.insert(trial.check.path);
  if (result.obstacle == RunResult::Obstacle::Unsupported)
    return lacksFeature.matches(result.output) && !ofConfiguration.matches(result.output);
  if (result.kind != RunResult::Kind::Failed)
    return result.obstacle == RunResult::Obstacle::Lit;
  return question.outcomeOf(result) == Outcome::Untestable ||
         (question.failure.kind == FailureKind::Unknown && lacksProgram.matches(result.output));
}

bool BuildingExecutor::mayUseUnbuiltFile(const Trial &trial, RunResult &result) {
  more.listsSuite = true;
  discardPrepared();
  addCost(result, prepare(trial));
  more.listsSuite = false;
  if (!tools.unbuiltOfSuite)
    return true;
  watched = *tools.unbuiltOfSuite;
  std::erase_if(watched, [&](const std::string &file) { return isIn(file, calledByLit); });
  openedWatched = false;
  const RunResult again = runOne(trial);
  watched.clear();
  return openedWatched || !endAlike(again, result);
}

bool BuildingExecutor::wholeSuiteMatters(const Trial &trial, RunResult &result, bool watchesFirst) {
  if (more.wholeSuite || !recipe.options.targets.empty() || !installed.empty() ||
      !trial.check.hasTestFile() || !result.ranTest() || settledTests.contains(trial.check.path) ||
      (watchesFirst && !mayUseUnbuiltFile(trial, result)))
    return false;
  settledTests.insert(trial.check.path);
  announce("The test may lack something, so all that its suite depends on is built.");
  more.wholeSuite = true;
  discardPrepared();
  const RunResult whole = runOne(trial);
  addCost(result, whole);
  if (whole.ranTest() && !endAlike(whole, result))
    return true;
  announce(whole.ranTest() ? "That changes nothing, so later trials build only the test's tools."
                           : fmt::format("That settles nothing, because {}.", whole.reason));
  more.wholeSuite = false;
  discardPrepared();
  return false;
}

CheckoutExecutor::CheckoutExecutor(BuildSite site, Recipe recipe, const Rules &rules, Tree head)
    : BuildingExecutor(std::move(recipe), rules), head(std::move(head)) {
  this->site = std::move(site);
  StandIns::removeFrom(this->site.build);
}

RunResult CheckoutExecutor::prepare(const Trial &trial) {
  if (ready)
    return {RunResult::Kind::Passed};
  Build build = buildFor(needsOf(trial.check), site, recipe, rules, more, head, head.commit);
  tools = std::move(build.tools);
  ready = build.result.kind == RunResult::Kind::Passed;
  return build.result;
}

} // namespace culprit
