#include "model/VerdictJson.h"

#include "model/Names.h"

namespace culprit {
namespace {

CommitSummary commitFromJson(const Json &json) {
  return {textOf(json, "commit"), textOf(json, "subject"), textOf(json, "author"),
          numberOf<int>(json, "pull_request")};
}

Json probeJson(const ProbeRecord &probe) {
  Json json = Json::object();
  setKnown(json, "commit", probe.commit);
  setKnown(json, "reverted", probe.reverted);
  setKnown(json, "positions", probe.positions);
  setKnown(json, "experiment", probe.experiment);
  json["outcome"] = nameOf(probe.outcome);
  json["runs"] = probe.runs;
  json["failures"] = probe.failures;
  setKnown(json, "reason", probe.reason);
  json["build_seconds"] = rounded(probe.buildSeconds);
  json["test_seconds"] = rounded(probe.testSeconds);
  setKnown(json, "remembered", probe.remembered);
  setKnown(json, "log", probe.log);
  setKnown(json, "round", probe.round);
  return json;
}

ProbeRecord probeFromJson(const Json &json) {
  return {.commit = textOf(json, "commit"),
          .reverted = textsOf(json, "reverted"),
          .experiment = textOf(json, "experiment"),
          .outcome = valueNamed(textOf(json, "outcome"), Outcome::Absent),
          .runs = numberOf<int>(json, "runs"),
          .failures = numberOf<int>(json, "failures"),
          .reason = textOf(json, "reason"),
          .buildSeconds = numberOf<double>(json, "build_seconds"),
          .testSeconds = numberOf<double>(json, "test_seconds"),
          .remembered = flagOf(json, "remembered"),
          .log = textOf(json, "log"),
          .positions = json.value("positions", std::vector<size_t>()),
          .round = numberOf<int>(json, "round")};
}

void addDiagnosis(Json &json, const Diagnosis &diagnosis) {
  json["cause"] = nameOf(diagnosis.cause);
  if (diagnosis.with) {
    json["with"] = diagnosis.with->id;
    json["with_details"] = toJson(*diagnosis.with);
  }
  setKnown(json, "why", diagnosis.why);
  setKnown(json, "fix", diagnosis.fix);
  setKnown(json, "diff", diagnosis.diff);
  setKnown(json, "first_pass", diagnosis.firstPass);
}

Diagnosis diagnosisFromJson(const Json &json) {
  return {valueNamed(textOf(json, "cause"), Cause::Regression),
          textOf(json, "why"),
          textOf(json, "fix"),
          json.contains("with") ? std::optional(commitFromJson(member(json, "with_details")))
                                : std::nullopt,
          textOf(json, "diff"),
          textOf(json, "first_pass")};
}

} // namespace

Json toJson(const CommitSummary &commit) {
  Json json = {{"commit", commit.id}, {"subject", commit.subject}, {"author", commit.author}};
  setKnown(json, "pull_request", commit.pullRequest);
  return json;
}

Json toJson(const Verdict &verdict) {
  Json json = {{"status", nameOf(verdict.status)}};
  json["commits"] = listOf(verdict.commits, [](const CommitSummary &commit) { return commit.id; });
  setList(json, "details", verdict.commits, [](auto &commit) { return toJson(commit); });
  setList(json, "also", verdict.also, [](const CommitSummary &commit) { return commit.id; });
  setList(json, "also_details", verdict.also, [](auto &commit) { return toJson(commit); });
  setKnown(json, "toolchains", verdict.toolchains);
  if (verdict.proof)
    json["proof"] = nameOf(*verdict.proof);
  if (verdict.diagnosis)
    addDiagnosis(json, *verdict.diagnosis);
  setKnown(json, "confidence", rounded(verdict.confidence));
  setKnown(json, "failure_rate", rounded(verdict.failureRate));
  json["builds"] = verdict.builds;
  json["probes"] = listOf(verdict.probes, probeJson);
  setList(json, "control", verdict.control, probeJson);
  setKnown(json, "range_size", verdict.rangeSize);
  setKnown(json, "positions", verdict.positions);
  setKnown(json, "notes", verdict.notes);
  setKnown(json, "repeat", verdict.repeat);
  return json;
}

Verdict verdictFromJson(const Json &json) {
  Verdict verdict = {.status = valueNamed(textOf(json, "status"), Status::Interrupted),
                     .toolchains = textsOf(json, "toolchains"),
                     .confidence = numberOf<double>(json, "confidence"),
                     .failureRate = numberOf<double>(json, "failure_rate"),
                     .builds = numberOf<int>(json, "builds"),
                     .notes = textsOf(json, "notes"),
                     .repeat = textOf(json, "repeat"),
                     .rangeSize = numberOf<size_t>(json, "range_size"),
                     .positions = json.value("positions", std::vector<size_t>())};
  for (const Json &commit : member(json, "details"))
    verdict.commits.push_back(commitFromJson(commit));
  if (json.contains("proof"))
    verdict.proof = valueNamed(textOf(json, "proof"), Proof::Revert);
  if (json.contains("cause"))
    verdict.diagnosis = diagnosisFromJson(json);
  for (const Json &probe : member(json, "probes"))
    verdict.probes.push_back(probeFromJson(probe));
  for (const Json &commit : member(json, "also_details"))
    verdict.also.push_back(commitFromJson(commit));
  for (const Json &side : member(json, "control"))
    verdict.control.push_back(probeFromJson(side));
  return verdict;
}

} // namespace culprit
