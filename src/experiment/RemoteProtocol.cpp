#include "experiment/RemoteExecutor.h"

#include "ci/BotConfiguration.h"
#include "culprit/report/Render.h"
#include "experiment/Journal.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr std::string_view runLinePrefix = "culprit-run-v1: ";
constexpr int trialsVersion = 2;

RunResult answerFromJson(const Json &json) {
  RunResult result = runFromJson(json);
  result.output = textOf(json, "output");
  for (const std::string &name : textsOf(json, "leftovers"))
    result.leftovers[name];
  return result;
}

std::string reportFor(const Failure &failure, const BotConfiguration &bot) {
  Failure wanted = {.kind = failure.kind,
                    .test = failure.test,
                    .file = failure.file,
                    .target = failure.target,
                    .signature = failure.signature,
                    .message = failure.message,
                    .unitTest = failure.unitTest};
  return render(Report{{.configuration = bot}, {{std::move(wanted)}}}, ReportFormat::Json);
}

/// `known` are the commits that a replay has made.
void requireInHistory(const Trial &trial, const Tree &tip, std::set<std::string> &known) {
  static const Regex hash("^[0-9a-f]{40,64}$");
  const auto require = [&](const std::string &id) {
    if (known.insert(id).second &&
        !(hash.matches(id) && isAncestor(tip.repository, id, tip.commit)))
      throw Error(fmt::format("the request names '{}', which is not in the history of the commit "
                              "that is checked out; give the builder a full clone",
                              id));
  };
  if (const auto &replayed = trial.source.replayed) {
    require(replayed->merge);
    require(replayed->end);
    const MergeReplay replay(tip.repository, *replayed);
    known.insert({replay.resolution, replay.tip});
    for (const auto &[id, original] : replay.originals)
      known.insert(id);
    known.erase("");
  }
  std::ranges::for_each(commitsNamedBy(trial), require);
}

} // namespace

std::string requestFor(const Failure &failure, const BotConfiguration &bot,
                       const std::vector<Trial> &trials) {
  Json request = Json::parse(reportFor(failure, bot));
  request["trials_version"] = trialsVersion;
  for (const Trial &trial : trials)
    request["trials"].push_back(toJson(trial));
  return dumpJson(request);
}

std::string formerKeyOf(const std::string &builder, Failure failure, const BotConfiguration &bot,
                        const Trial &trial) {
  failure.test = trial.check.hasTestFile() ? trial.check.path : failure.test;
  return trial == Trial{.source = {trial.source.commit}, .check = trial.check}
             ? digest({builder, trial.source.commit, reportFor(failure, bot)})
             : "";
}

bool areAllowedOnWorkers(const Strings &settings, const Rules &rules) {
  return narrowedTo({{.kind = FailureKind::Compile}}, {.kept = settings}, rules).kept.size() >=
         settings.size();
}

std::string refusalOfWorkers(const Trial &trial, const Rules &rules) {
  Strings paths = trial.check.tests;
  append(paths, {trial.check.path, trial.check.target});
  for (const Edit &edit : trial.source.edits) {
    if (!edit.files.empty())
      return "workers run no text that their own clone does not have";
    append(paths, edit.paths);
  }
  for (const std::string &path : paths)
    if (path != normalPath(path) || path.starts_with("..") || path.starts_with('/') ||
        path.starts_with('-'))
      return fmt::format("'{}' is no path in the tree", path);
  if (!trial.check.command.empty() || !trial.check.toolsLink.empty() ||
      !trial.configuration.toolchain.empty() || trial.configuration.mix)
    return "workers run no command of the sender's";
  if (!areAllowedOnWorkers(trial.configuration.settings, rules))
    return "it has a setting that rules/cmake.toml does not allow";
  if (trial.capture == Capture::Trace || trial.capture == Capture::Graph)
    return "workers send back only what the test prints";
  for (const Trial &earlier : trial.after)
    if (std::string refusal = refusalOfWorkers(earlier, rules); !refusal.empty())
      return refusal;
  return "";
}

Strings commitsNamedBy(const Trial &trial) {
  Strings commits = {trial.source.commit};
  addOnce(commits, trial.source.replayed.value_or(Replayed()).end);
  for (const Edit &edit : trial.source.edits) {
    append(commits, edit.commits);
    addOnce(commits, edit.base);
  }
  for (const Trial &earlier : trial.after)
    append(commits, commitsNamedBy(earlier));
  return commits;
}

std::vector<Trial> trialsIn(const std::string &request, const Tree &tip, const Rules &rules) {
  const Json json = Json::parse(request, nullptr, /*allow_exceptions=*/false);
  if (numberOf(json, "trials_version") != trialsVersion || member(json, "trials").empty())
    throw Error("--runs needs a request with trials from this release of culprit; install the same "
                "release on the workers as where it bisects");
  std::vector<Trial> trials;
  std::set<std::string> known;
  for (const Json &entry : member(json, "trials")) {
    const Trial trial = trialFromJson(entry);
    if (const std::string refusal = refusalOfWorkers(trial, rules); !refusal.empty())
      throw Error("the request cannot be run, because " + refusal);
    if (!isIn(trial, trials))
      requireInHistory(trial, tip, known);
    trials.push_back(trial);
  }
  return trials;
}

std::string runLine(RunResult result, const Trial &trial, size_t index) {
  constexpr size_t mostOutput = 1 << 20;
  result.log.clear();
  Json json = toJson(result);
  json["trial"] = index;
  if (trial.capture == Capture::Output && result.output.size() <= mostOutput)
    json["output"] = result.output;
  for (const auto &[name, text] : result.leftovers)
    json["leftovers"].push_back(name);
  return fmt::format("{}{}\n", runLinePrefix, dumpJson(json));
}

std::vector<RunResult> runsIn(std::string_view output) {
  // Buildbot breaks a line after about 4096 characters.
  constexpr size_t mayBeBroken = 4000;
  std::vector<RunResult> runs;
  std::string text;
  for (const std::string_view line : splitLines(output)) {
    if (std::string_view rest = line; !text.empty() || consumePrefix(rest, runLinePrefix))
      text += rest;
    if (!text.empty() && (line.size() < mayBeBroken || (text.ends_with('}') && Json::accept(text))))
      if (const Json json = Json::parse(std::exchange(text, ""), nullptr, false); json.is_object())
        runs.push_back(answerFromJson(json));
  }
  return runs;
}

} // namespace culprit
