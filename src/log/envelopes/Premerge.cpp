// The comment of LLVM's premerge checks, and the Actions job log behind it.

#include "log/envelopes/Envelopes.h"

namespace culprit {
namespace {

bool readComment(std::string_view line, EnvelopeState &state, Collector &collector) {
  static const Regex title(
      R"(^(?:#+ *)?(?::\w+: *|[^\w\s]+ *)?((?:Linux|Windows|MacOS) \w+) Test Results)");
  static const Regex passed("all tests passed|no tests ran|passed the premerge checks");
  static const Regex failed(R"(^\* \d+ tests? failed|The build failed before running any tests|)"
                            R"(another part of the build \**failed)");
  Origin &origin = collector.log.origin;
  const Match named = title.search(line);
  if (named && origin.builder.empty())
    origin.builder = named[1];
  static const Regex failedAsRendered(R"(^(?:[^\w\s]+ *)?[1-9]\d* tests? failed$)");
  const bool announcesTests = contains(line, "(click on a test name to see its output)");
  state.listsFailedTests |= announcesTests;
  state.listsFailedOutputs |= contains(line, "Click on a failure below");
  if (failed.matches(line) || (state.inPremergeComment && failedAsRendered.matches(line)))
    collector.addUnexplained("premerge failed, and the comment names no failure");
  else if (contains(line, "too large to report"))
    collector.addNotice("The comment was too large to name the failed tests; give the URL of the "
                        "pull request, or the job's artifact.");
  else if (!named && !announcesTests && !passed.matches(line) &&
           !contains(line, "PREMERGE ADVISOR COMMENT"))
    return false;
  origin.premerge = collector.log.recognised = state.inPremergeComment = true;
  return true;
}

bool readJobLog(std::string_view line, Origin &origin) {
  static const Regex merge(R"(HEAD is now at \w+ Merge ([0-9a-f]{40}) into ([0-9a-f]{40}))");
  static const Regex pullRequest(R"(refs/(?:remotes/)?pull/(\d+)/merge)");
  if (const Match match = merge.search(line)) {
    origin.head = match[1];
    origin.base = match[2];
  } else if (const Match number = pullRequest.search(line)) {
    origin.pullRequest = number.number(1);
  } else {
    return false;
  }
  origin.premerge = true;
  return true;
}

bool readPremerge(std::string_view line, EnvelopeState &state, Collector &collector) {
  return readComment(line, state, collector) || readJobLog(line, collector.log.origin);
}

} // namespace

const Envelope premergeEnvelope = {
    "PREMERGE ADVISOR| Test Results| tests? (?:failed|passed|ran)|the premerge checks|"
    "The build failed before|another part of the build|too large to report|HEAD is now at|click on "
    "a test name|"
    R"(pull/\d+/merge|^[A-Za-z][\w+-]*\.[\w+-]+/[^ :]+(?: \(Likely Already Failing\))?$)",
    readPremerge};

Marker EnvelopeReader::renderedHeading(std::string_view line, bool inBlock, const Rules &rules) {
  if (!contains(line, "/") || line.starts_with("# ") || line.starts_with("+ "))
    return {};
  if (state.listsFailedOutputs) {
    static const Regex output(
        R"(^(?:[^\w\s/.'"<\[]+ *)?(?:\[code=\d+\] )?(\w[\w./+-]*\.(?:o|obj|inc|a|so|lib)|bin/[\w.+-]+)$)");
    if (const Match match = output.search(line))
      return {Marker::Type::Edge, match[1]};
  }
  static const Regex heading(R"(^(?:[^\w\s/.'"<]+ *)?(([A-Za-z][\w+ -]*)\.[^\s/:]*/[^\s:*]+)"
                             R"((?: \(Likely Already Failing\))?)\**$)");
  const Match match = heading.search(line);
  if (!match || (rules.suiteNamed(match[2]) == nullptr && (!state.listsFailedTests || inBlock)))
    return {};
  // A copy may start below the comment's title.
  state.inPremergeComment = true;
  return {Marker::Type::Summary, match[1]};
}

std::optional<Failure> premergeFailureUnder(std::string_view heading) {
  static const Regex test(R"(^([A-Za-z][^./\[]*)\.(\S*/\S+)$)");
  Failure failure;
  if (consumeSuffix(heading, " (Likely Already Failing)"))
    failure.note = "likely already failing";
  if (heading.starts_with("Here is the relevant"))
    return std::nullopt;
  if (test.matches(heading))
    failure.test = testNameFromJUnit(heading);
  return failure;
}

std::string_view premergeNote(std::string_view line) {
  for (const std::string_view note : {"already failing at the base commit", "flaky in main"})
    if (contains(line, note))
      return note;
  return {};
}

} // namespace culprit
