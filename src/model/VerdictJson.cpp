#include "model/ModelJson.h"

#include "model/JsonFields.h"

namespace culprit {
namespace {

std::string idOf(const std::optional<CommitSummary> &commit) { return commit ? commit->id : ""; }

Json idsOf(const std::vector<CommitSummary> &commits) {
  return listOf(commits, [](const CommitSummary &commit) { return commit.id; });
}

} // namespace

template <> struct JsonFields<CommitSummary> {
  static void list(auto &json, auto &commit) {
    json.always("commit", commit.id);
    json.always("subject", commit.subject);
    json.always("author", commit.author);
    json.known("pull_request", commit.pullRequest);
    json.known("uncommitted", commit.uncommitted);
  }
};

template <> struct JsonFields<ProbeRecord> {
  static void list(auto &json, auto &probe) {
    json.known("commit", probe.commit);
    json.known("reverted", probe.reverted);
    json.known("positions", probe.positions);
    json.known("experiment", probe.experiment);
    json.always("outcome", probe.outcome);
    json.always("runs", probe.runs);
    json.always("failures", probe.failures);
    json.known("reason", probe.reason);
    json.always("build_seconds", json.rounded(probe.buildSeconds));
    json.always("test_seconds", json.rounded(probe.testSeconds));
    json.known("remembered", probe.remembered);
    json.known("log", probe.log);
    json.known("round", probe.round);
    json.known("value", probe.value);
  }
};

template <> struct JsonFields<Diagnosis> {
  static void list(auto &json, auto &diagnosis) {
    json.always("cause", diagnosis.cause);
    json.known("with", idOf(diagnosis.with));
    json.known("with_details", diagnosis.with);
    json.known("why", diagnosis.why);
    json.known("fix", diagnosis.fix);
    json.known("diff", diagnosis.diff);
    json.known("first_pass", diagnosis.firstPass);
    json.known("slower_passes", diagnosis.slowerPasses);
    json.known("settings", diagnosis.settings);
  }
};

template <> struct JsonFields<GuiltyHunk> {
  static void list(auto &json, auto &hunk) {
    json.always("path", hunk.path);
    json.always("line", hunk.line);
    json.known("function", hunk.function);
    json.known("diff", hunk.diff);
  }
};

template <> struct JsonFields<Reduction> {
  static void list(auto &json, auto &reduction) {
    json.always("reduced", reduction.file);
    json.known("reduced_input", reduction.input);
    json.known("reduced_diff", reduction.diff);
  }
};

template <> struct JsonFields<TestUpdate> {
  static void list(auto &json, auto &update) {
    json.known("patch", update.patch);
    json.known("patch_base", update.patchBase);
    json.known("patch_file", update.patchFile);
    json.known("tests", update.tests);
    json.known("commands", update.commands);
    json.known("hand_written", update.handWritten);
    json.known("not_updated", update.notUpdated);
  }
};

template <> struct JsonFields<MeasuredStep> {
  static void list(auto &json, auto &step) {
    json.always("position", step.position);
    json.inlined("commit", step.commit);
    json.known("toolchain", step.toolchain);
    json.always("before", step.before);
    json.always("after", step.after);
    json.always("share", json.rounded(step.share));
  }
};

template <> struct JsonFields<SideEffect> {
  static void list(auto &json, auto &effect) {
    json.always("name", effect.name);
    json.always("title", effect.title);
    json.always("before", effect.before);
    json.always("after", effect.after);
    json.known("notable", effect.isNotable);
  }
};

template <> struct JsonFields<Interval> {
  static void list(auto &json, auto &interval) {
    json.always("low", json.rounded(interval.low));
    json.always("high", json.rounded(interval.high));
    json.always("pairs", interval.pairs);
  }
};

template <> struct JsonFields<Measurement> {
  static void list(auto &json, auto &measure) {
    json.always("name", measure.name);
    json.always("title", measure.title);
    json.known("function", measure.function);
    json.always("good", measure.good);
    json.always("bad", measure.bad);
    if (!measure.steps.empty()) {
      json.always("before", double{measure.steps[0].before});
      json.always("after", double{measure.steps[0].after});
    }
    json.known("steps", measure.steps);
    json.known("interval", measure.interval);
    json.known("side_effects", measure.sideEffects);
    json.known("better", measure.isBetter);
  }
};

template <> struct JsonFields<Isolated> {
  static void list(auto &json, auto &isolated) {
    json.known("source", isolated.sources.empty() ? "" : isolated.sources[0]);
    json.known("sources", isolated.sources);
    json.known("sources_searched", isolated.sourcesSearched);
    json.known("pass", isolated.pass);
    json.known("function", isolated.function);
    json.known("run", isolated.run);
    json.known("before", isolated.before);
    json.known("after", isolated.after);
    json.known("command", isolated.command);
    json.known("undefined_behavior", isolated.undefinedBehavior);
  }
};

template <> struct JsonFields<Verdict> {
  static void list(auto &json, auto &verdict) {
    json.always("status", verdict.status);
    json.always("commits", idsOf(verdict.commits));
    json.known("details", verdict.commits);
    json.known("also", idsOf(verdict.also));
    json.known("also_details", verdict.also);
    json.known("toolchains", verdict.toolchains);
    json.known("proof", verdict.proof);
    json.known("measure", verdict.measure);
    json.known("isolated", verdict.isolated);
    json.inlined("cause", verdict.diagnosis);
    json.known("hunks", verdict.hunks);
    json.known("hunks_searched", verdict.hunksSearched);
    json.known("patch", verdict.patch);
    json.known("patch_base", verdict.patchBase);
    json.known("patch_file", verdict.patchFile);
    json.known("no_patch", verdict.noPatch);
    json.known("patch_checks", verdict.patchChecks);
    json.known("patch_value", verdict.patchValue);
    json.known("patch_breaks", verdict.patchBreaks);
    json.known("update", verdict.update);
    json.inlined("reduced", verdict.reduction);
    json.known("also_breaks", verdict.alsoBreaks);
    json.known("others_run", verdict.othersRun);
    json.known("others_folder", verdict.othersFolder);
    json.known("accused", idOf(verdict.accused));
    json.known("accused_details", verdict.accused);
    json.known("earlier", idOf(verdict.earlier));
    json.known("earlier_details", verdict.earlier);
    json.known("earlier_proof", verdict.earlierProof);
    json.known("reverted_by", idOf(verdict.revertedBy));
    json.known("reverted_by_details", verdict.revertedBy);
    json.known("upstream", idOf(verdict.upstream));
    json.known("upstream_details", verdict.upstream);
    json.known("by_resolution", verdict.byResolution);
    json.known("reasoned", verdict.reasoned);
    json.known("never_passed", verdict.neverPassed);
    json.known("later_unchecked", verdict.laterUnchecked);
    json.known("built_commit", verdict.builtCommit);
    json.known("confidence", json.rounded(verdict.confidence));
    json.known("failure_rate", json.rounded(verdict.failureRate));
    json.always("builds", verdict.builds);
    json.always("probes", verdict.probes);
    json.known("control", verdict.control);
    json.known("range_size", verdict.rangeSize);
    json.known("positions", verdict.positions);
    json.known("notes", verdict.notes);
    json.known("repeat", verdict.repeat);
  }
};

Json toJson(const CommitSummary &commit) { return commit; }

Json toJson(const Verdict &verdict) { return verdict; }

Verdict verdictFromJson(const Json &json) { return json.get<Verdict>(); }

CommitSummary commitFromJson(const Json &json) { return json.get<CommitSummary>(); }

} // namespace culprit
