#include "experiment/RemoteProtocol.h"

#include "culprit/report/Render.h"
#include "culprit/support/Error.h"
#include "experiment/Journal.h"
#include "text/Json.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr std::string_view runLinePrefix = "culprit-run-v1: ";
constexpr int trialsVersion = 1;

RunResult answerFromJson(const Json &json) {
  RunResult result = runFromJson(json);
  result.output = textOf(json, "output");
  for (const std::string &name : textsOf(json, "leftovers"))
    result.leftovers[name];
  return result;
}

} // namespace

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

std::string withTrials(const std::string &report, const std::vector<Trial> &trials) {
  Json request = Json::parse(report);
  request["trials_version"] = trialsVersion;
  for (const Trial &trial : trials)
    request["trials"].push_back(toJson(trial));
  return dumpJson(request);
}

std::vector<Trial> trialsIn(const std::string &request, const Tree &tip, const Rules &rules) {
  const Json json = Json::parse(request, nullptr, /*allow_exceptions=*/false);
  if (numberOf(json, "trials_version") > trialsVersion)
    throw Error("the request is from a newer culprit; upgrade this one");
  std::vector<Trial> trials;
  for (const Json &trial : member(json, "trials"))
    trials.push_back(trialFromJson(trial, tip, rules));
  return trials;
}

std::string runLine(const RunResult &result, const Trial &trial, size_t index) {
  constexpr size_t mostOutput = 1 << 20;
  Json json = toJson(result);
  json["trial"] = index;
  if (trial.capture && result.output.size() <= mostOutput)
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
