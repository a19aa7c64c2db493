#include "report/ReportJson.h"

#include "model/FailureJson.h"

#include <cmath>

namespace culprit {
namespace {

constexpr int schemaVersion = 1;

double rounded(double value) { return std::round(value * 1e6) / 1e6; }

template <typename Item, typename Convert>
Json listOf(const std::vector<Item> &items, Convert convert) {
  Json list = Json::array();
  for (const Item &item : items)
    list.push_back(convert(item));
  return list;
}

template <typename Item, typename Convert>
void setList(Json &object, const char *name, const std::vector<Item> &items, Convert convert) {
  if (!items.empty())
    object[name] = listOf(items, convert);
}

Json fileJson(const ImplementationFile &file) { return {{"path", file.path}, {"why", file.why}}; }

Json commitJson(const CommitSummary &commit) {
  Json json = {{"commit", commit.id}, {"subject", commit.subject}, {"author", commit.author}};
  setKnown(json, "pull_request", commit.pullRequest);
  return json;
}

Json suspectJson(const Suspect &suspect) {
  Json json = commitJson(suspect.commit);
  json["probability"] = suspect.probability;
  json["why"] = suspect.why;
  return json;
}

Json hintJson(const Hint &hint) {
  return {{"cause", nameOf(hint.cause)}, {"why", hint.why}, {"confirm", hint.confirm}};
}

Json probeJson(const ProbeRecord &probe) {
  Json json = Json::object();
  setKnown(json, "commit", probe.commit);
  setKnown(json, "reverted", probe.reverted);
  setKnown(json, "experiment", probe.experiment);
  json["outcome"] = nameOf(probe.outcome);
  json["runs"] = probe.runs;
  json["failures"] = probe.failures;
  setKnown(json, "reason", probe.reason);
  json["build_seconds"] = rounded(probe.buildSeconds);
  json["test_seconds"] = rounded(probe.testSeconds);
  setKnown(json, "remembered", probe.remembered);
  setKnown(json, "log", probe.log);
  return json;
}

Json verdictJson(const Verdict &verdict) {
  Json json = {{"status", nameOf(verdict.status)}};
  json["commits"] = listOf(verdict.commits, [](const CommitSummary &commit) { return commit.id; });
  setList(json, "details", verdict.commits, commitJson);
  setKnown(json, "toolchains", verdict.toolchains);
  if (verdict.proof)
    json["proof"] = nameOf(*verdict.proof);
  if (const auto &diagnosis = verdict.diagnosis) {
    json["cause"] = nameOf(diagnosis->cause);
    if (diagnosis->with)
      json["with"] = diagnosis->with->id;
    setKnown(json, "why", diagnosis->why);
    setKnown(json, "fix", diagnosis->fix);
    setKnown(json, "diff", diagnosis->diff);
    setKnown(json, "first_pass", diagnosis->firstPass);
  }
  setKnown(json, "confidence", rounded(verdict.confidence));
  setKnown(json, "failure_rate", rounded(verdict.failureRate));
  json["builds"] = verdict.builds;
  json["probes"] = listOf(verdict.probes, probeJson);
  setKnown(json, "notes", verdict.notes);
  setKnown(json, "repeat", verdict.repeat);
  return json;
}

Json originJson(const Origin &origin) {
  Json json = Json::object();
  setKnown(json, "builder", origin.builder);
  setKnown(json, "worker", origin.worker);
  setKnown(json, "step", origin.step);
  setKnown(json, "url", origin.url);
  setKnown(json, "pull_request", origin.pullRequest);
  setKnown(json, "good", origin.good);
  setKnown(json, "bad", origin.bad);
  setKnown(json, "first_bad", origin.firstBad);
  setKnown(json, "base", origin.base);
  setKnown(json, "head", origin.head);
  Json configuration = Json::object();
  setKnown(configuration, "kept", origin.configuration.kept);
  setKnown(configuration, "dropped", origin.configuration.dropped);
  setKnown(configuration, "compiler", origin.configuration.compiler);
  setKnown(configuration, "linker", origin.configuration.linker);
  setKnown(configuration, "unmatched", origin.configuration.unmatched);
  if (!configuration.empty())
    json["configuration"] = configuration;
  return json;
}

Json findingJson(const Finding &finding) {
  Json json = toJson(finding.failure);
  setList(json, "implementation", finding.implementation, fileJson);
  setList(json, "suspects", finding.suspects, suspectJson);
  setList(json, "hints", finding.hints, hintJson);
  setKnown(json, "maintainers", finding.maintainers);
  setKnown(json, "generated_by", finding.generatedBy);
  setKnown(json, "reproduce", finding.reproduce);
  setKnown(json, "plan", finding.plan);
  if (finding.verdict)
    json["verdict"] = verdictJson(*finding.verdict);
  return json;
}

} // namespace

Json toJson(const Report &report) {
  Json json = {{"schema", schemaVersion}, {"origin", originJson(report.origin)}};
  json["failures"] = listOf(report.findings, findingJson);
  int number = 0;
  for (const std::vector<size_t> &group : report.groups()) {
    ++number;
    for (const size_t index : group)
      json["failures"][index]["group"] = number;
  }
  setKnown(json, "notices", report.notices);
  return json;
}

Json toJson(const std::vector<TestMapping> &mappings) {
  return {{"schema", schemaVersion},
          {"tests", listOf(mappings, [](const TestMapping &mapping) {
             Json json = {{"test", mapping.test},
                          {"implementation", listOf(mapping.implementation, fileJson)}};
             setKnown(json, "maintainers", mapping.maintainers);
             return json;
           })}};
}

} // namespace culprit
