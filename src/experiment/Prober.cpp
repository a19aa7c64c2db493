#include "experiment/Prober.h"

#include "model/CMakeSettings.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/core.h>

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

} // namespace

Prober::Prober(Workspace &workspace, Recipe recipe, const Rules &rules, bool fresh)
    : workspace(workspace), plain(std::move(recipe)), rules(rules),
      journal(workspace.directory() / "journal.jsonl"), fresh(fresh) {
  const BuildOptions &options = plain.options;
  environment = digest({plain.identity(), compilerIdentity(plain), options.setup, options.prebuilt,
                        options.lit, join(options.targets, " "),
                        std::to_string(options.testTimeout), std::to_string(options.buildTimeout),
                        options.fullCheckout ? "full" : "", options.allTools ? "all" : ""});
}

std::string Prober::stateKey(const Trial &trial) const {
  Strings parts = {environment, repository().commit(trial.commit).tree};
  // The user's commands may look at the commit itself.
  if (!plain.options.setup.empty() || !plain.options.prebuilt.empty())
    parts.push_back(trial.commit);
  for (const auto &[path, content] : trial.overlay)
    append(parts, {path, content ? std::to_string(content->mode) + content->text : ""});
  append(parts, trial.settings);
  return digest(parts);
}

std::string Prober::keyOf(const Trial &trial) const {
  Strings parts = trial.check.identity();
  append(parts, {stateKey(trial), trial.after ? keyOf(*trial.after) : ""});
  return digest(parts);
}

BuildSite Prober::siteFor(const Recipe &recipe) const {
  return {workspace.source(), workspace.buildDirectory(recipe), {}, workspace.sessionFile()};
}

fs::path Prober::logOf(const Trial &trial) const {
  return workspace.directory() / "logs" /
         fmt::format("{}-{}", shortId(trial.commit), keyOf(trial)) / "probe.log";
}

std::string Prober::currentKey(const Trial &trial) {
  std::string key = keyOf(trial);
  if (refreshed.insert(key).second && fresh)
    forget(trial);
  return key;
}

void Prober::forget(const Trial &trial) {
  journal.forget(keyOf(trial));
  fs::remove_all(logOf(trial).parent_path());
}

void Prober::retryIfUnsettled(const Trial &trial, const Signature &wanted) {
  const auto &known = journal.runsOf(currentKey(trial));
  if (!isBuilt(trial) && !known.empty() && std::ranges::none_of(known, [&](const RunResult &run) {
        return run.outcomeFor(wanted) == Outcome::Bad;
      }))
    forget(trial);
}

bool Prober::testExists(const Trial &trial) const {
  if (trial.check.kind != Check::Kind::LitTest)
    return true;
  const auto replaced = trial.overlay.find(trial.check.path);
  return replaced != trial.overlay.end()
             ? replaced->second.has_value()
             : !trial.check.path.empty() && repository().entry(trial.commit, trial.check.path);
}

RunResult Prober::prepare(const Trial &trial) {
  if (!testExists(trial))
    return {RunResult::Kind::Absent};
  if (!isBuilt(trial)) {
    judge.reset();
    prepared.clear();
    Recipe recipe = plain;
    append(recipe.settings, trial.settings);
    // Nobody has prebuilt a revert or another configuration.
    if (!trial.reverted.empty() || !trial.settings.empty())
      recipe.options.prebuilt.clear();
    judgedCommit = trial.overlay.empty() ? trial.commit
                                         : commitOverlay(repository(), trial.commit, trial.overlay);
    judgedState = stateKey(trial);
    judge = std::make_unique<Judge>(siteFor(recipe), recipe, rules);
  }
  judge->site.log = logOf(trial);
  judge->site.label = trial.label();
  if (const auto known = prepared.find(trial.check.identity()); known != prepared.end())
    return known->second;

  showStatus(trial.label() + ": checking out");
  workspace.checkOut(judgedCommit,
                     foldersToCheckOut({repository(), judgedCommit}, plain, {trial.check}, rules));
  RunResult result = judge->prepare(trial.check, repository(), judgedCommit, trial.commit);
  if (judge->didWork())
    builtStates.insert(judgedState);
  (prepared[trial.check.identity()] = result).buildSeconds = 0;
  return result;
}

size_t Prober::recordedRuns(const Trial &trial) { return journal.runsOf(currentKey(trial)).size(); }

RunResult Prober::run(const Trial &trial, size_t index) {
  const std::string key = currentKey(trial);
  if (const auto &known = journal.runsOf(key); index < known.size())
    return known[index];
  // What did not build will not build the second time either.
  if (const auto &known = journal.runsOf(key); !known.empty() && known[0].testSeconds == 0) {
    RunResult again = known[0];
    again.buildSeconds = 0;
    return again;
  }
  const fs::path seed = trial.after ? leftovers(*trial.after) : fs::path();
  RunResult result = prepare(trial);
  if (result.kind == RunResult::Kind::Passed && trial.check.runsTest()) {
    const double buildSeconds = result.buildSeconds;
    result = judge->run(trial.check, /*dumpInputs=*/false, seed).result;
    result.buildSeconds = buildSeconds;
  }
  journal.addRun(key, result);
  return result;
}

const Judge *Prober::build(const Trial &trial) {
  const RunResult::Kind kind = prepare(trial).kind;
  return kind == RunResult::Kind::Passed || kind == RunResult::Kind::Failed ? judge.get() : nullptr;
}

std::string Prober::capture(const Trial &trial) {
  currentKey(trial);
  const fs::path file = logOf(trial).parent_path() / "output.txt";
  if (auto known = readFile(file))
    return *known;
  if (!trial.check.runsTest() || build(trial) == nullptr)
    return "";
  judge->site.log = logOf(trial).parent_path() / "capture.log";
  std::string output = judge->run(trial.check, /*dumpInputs=*/true).output;
  fs::remove(judge->site.log);
  writeFile(file, output);
  return output;
}

fs::path Prober::leftovers(const Trial &trial) {
  currentKey(trial);
  fs::path copy = logOf(trial).parent_path() / "Output";
  if (fs::exists(copy))
    return copy;
  const fs::path draft = copy.string() + ".tmp";
  fs::remove_all(draft);
  makeDirectories(draft);
  if (build(trial) != nullptr) {
    judge->run(trial.check);
    if (const fs::path output = judge->outputDirectory(trial.check); fs::exists(output))
      fs::copy(output, draft, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  }
  fs::rename(draft, copy);
  return copy;
}

std::string Prober::remember(const Strings &parts, const std::function<std::string()> &compute) {
  const std::string key = environment + digest(parts);
  if (refreshed.insert(key).second && fresh)
    journal.forget(key);
  if (auto known = journal.note(key))
    return *known;
  std::string text = compute();
  journal.addNote(key, text);
  return text;
}

} // namespace culprit
