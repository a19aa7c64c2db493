// llvm-ci's pull request comment, the failure e-mail, and the markers of annotated builders.

#include "log/envelopes/Envelopes.h"

namespace culprit {
namespace {

void setOnce(std::string &field, std::string_view value) {
  if (field.empty())
    field = value;
}

bool readHeading(std::string_view line, Collector &collector) {
  static const Regex builder(
      R"(has detected a (?:new failure|failed build) on builder `?([^`\s]+))");
  static const Regex worker(R"(running on `?([^`\s]+)`? while|^Worker for this Build: *(\S+))");
  static const Regex step(R"re(at step \d+ "(.*)")re");
  Origin &origin = collector.log.origin;
  const Match named = builder.search(line);
  const Match ranOn = worker.search(line);
  if (named) {
    setOnce(origin.builder, named[1]);
    setOnce(origin.step, step.search(line)[1]);
    collector.addUnexplained("the build failed, and the report does not show how");
  }
  setOnce(origin.worker, ranOn.firstGroup());
  return named || ranOn;
}

bool readLink(std::string_view line, EnvelopeState &state, Origin &origin) {
  static const Regex url(R"(https?://[^\s<>"\])]*[^\s<>"\]).,])");
  const bool announced = contains(line, "Full details are available at");
  if (!announced && !state.urlFollows)
    return false;
  const Match match = url.search(line);
  setOnce(origin.url, match[0]);
  state.urlFollows = announced && !match;
  return announced || match;
}

bool readBuildbot(std::string_view line, EnvelopeState &state, Collector &collector) {
  static const Regex revision(R"(^Build Source Stamp: .*?\b([0-9a-f]{40})\b)");
  Origin &origin = collector.log.origin;
  if (line.starts_with("@@@STEP_FAILURE@@@") || line.starts_with("@@@STEP_EXCEPTION@@@")) {
    setOnce(origin.step, state.annotatedStep);
    collector.addUnexplained("the step failed, and the log does not show how");
    return true;
  }
  if (line.starts_with("BUILD FAILED")) {
    collector.addUnexplained(line);
    return true;
  }
  setOnce(origin.bad, revision.search(line)[1]);
  return readHeading(line, collector) || readLink(line, state, origin);
}

} // namespace

const Envelope buildbotEnvelope = {
    "has detected a |running on |Worker for this Build|Full details are|BUILD FAILED|"
    "@@@STEP_[FE]|Build Source Stamp",
    readBuildbot};

} // namespace culprit
