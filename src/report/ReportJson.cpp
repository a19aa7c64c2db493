#include "report/ReportJson.h"

#include "model/ModelJson.h"

#include <cmath>

namespace culprit {
namespace {

Json fileJson(const ImplementationFile &file) {
  Json json = {{"path", file.path}, {"why", file.why}};
  if (!file.functions.empty())
    json["functions"] = file.functions;
  return json;
}

Json suspectJson(const Suspect &suspect) {
  Json json = toJson(suspect.commit);
  json["probability"] = suspect.probability;
  json["why"] = suspect.why;
  return json;
}

Json hintJson(const Hint &hint) {
  return {{"cause", nameOf(hint.cause)}, {"why", hint.why}, {"confirm", hint.confirm}};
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
  const Json configuration = toJson(origin.configuration);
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
    setKnown(json["verdict"] = toJson(*finding.verdict), "notes", finding.verdict->allNotes());
  if (finding.problem)
    json["history"] = toJson(*finding.problem);
  return json;
}

Json nightlyFindingJson(const Finding &finding) {
  Json json = findingJson(finding);
  json["new"] = finding.problem && finding.problem->isNew;
  return json;
}

Json builderJson(const BuilderRow &row) {
  Json json = {{"name", row.name}};
  if (!row.builds.empty()) {
    const BuildSummary &last = row.builds.back();
    json["colour"] = nameOf(last.colour);
    setKnown(json, "url", last.url);
    setKnown(json, "revision", last.revision);
    setKnown(json, "finished_at", last.finishedAt);
  }
  return json;
}

} // namespace

Json toJson(const Report &report) {
  Json json = {{"schema", schemaVersion}, {"origin", originJson(report.origin)}};
  json["failures"] = listOf(report.findings, report.sweep ? nightlyFindingJson : findingJson);
  int number = 0;
  for (const std::vector<size_t> &group : report.groups()) {
    ++number;
    for (const size_t index : group)
      json["failures"][index]["group"] = number;
  }
  if (const auto &sweep = report.sweep) {
    json["fixed"] = listOf(sweep->fixed, nightlyFindingJson);
    json["sweep"] = {{"time", sweep->time},
                     {"builds_read", sweep->buildsRead},
                     {"builders", listOf(sweep->builders, builderJson)},
                     {"left_out", sweep->leftOut}};
  }
  setKnown(json, "notices", report.notices);
  return json;
}

Json toJson(const std::vector<TestMapping> &mappings) {
  Json answer = {{"schema", schemaVersion}, {"tests", Json::array()}};
  for (const TestMapping &mapping : mappings) {
    Json json;
    if (mapping.source.empty())
      json = {{"test", mapping.test}, {"implementation", listOf(mapping.implementation, fileJson)}};
    else
      json = {{"path", mapping.source},
              {"covered_by", listOf(mapping.coveredBy, [](const CoveringTest &test) {
                 return Json{{"test", test.path}, {"why", test.why}};
               })}};
    setKnown(json, "maintainers", mapping.maintainers);
    answer[mapping.source.empty() ? "tests" : "sources"].push_back(std::move(json));
  }
  return answer;
}

} // namespace culprit
