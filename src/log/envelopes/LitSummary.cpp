// What people paste of the end of a lit run: only its counts, or only the names of the tests.

#include "log/envelopes/Envelopes.h"

#include "log/Limits.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool readName(std::string_view line, EnvelopeState &state, const Rules &rules) {
  static const Regex name(
      R"(^(?:[-*+] +(?:\[.\] +)?|\d+\. +)?`?(([A-Za-z][\w+. -]*(?: :: [\w.-]+)?) :: ([\w./+=@-]+))`?,?$)");
  // Other languages write " :: " too.
  static const Regex testPath(R"(\w/[^/]+\.\w+$|(?:^|/)\./|\.(?:ll|mir|mlir|py|test|cpp)$)");
  const Match match = name.search(line);
  if (!match || match[3].find_first_of("./") == std::string_view::npos ||
      (rules.suiteNamed(match[2]) == nullptr &&
       (contains(match[2], " ") || !testPath.matches(match[3]))))
    return false;
  // In a whole run, a name on its own is the progress bar's.
  if (!state.litStarted && state.bareTests.size() <= limits::failures &&
      line.size() < limits::fieldLength)
    state.bareTests.push_back(match.str(1));
  return true;
}

bool readLitSummary(std::string_view line, EnvelopeState &state, Collector &collector) {
  static const Regex count(
      R"(^(Failed|Unresolved|Timed Out|Unexpectedly Passed|Unexpected Failures|)"
      R"(Unexpected Passes|Unresolved Tests) *: +([1-9]\d*)(?: +\( *[\d.]+%\))?$)");
  state.litStarted |= line == "-- Available Tests --";
  const Match match = count.search(line);
  if (!match)
    return readName(line, state, collector.context.rules);
  state.litCountedFailures = true;
  collector.addUnexplained(fmt::format(
      "lit counted \"{}: {}\", and the log names none of these tests", match[1], match[2]));
  return true;
}

} // namespace

void endBareTests(EnvelopeState &state, Collector &collector) {
  if (!state.litEnded || state.litCountedFailures)
    for (const std::string &test : state.bareTests)
      collector.addListed(test, "FAIL", /*cut=*/false);
}

const Envelope litSummaryEnvelope = {
    R"( :: \S+$|^(?:Failed|Unresolved|Timed Out|Unexpected)[\w ]*: +\d|^-- Available Tests)",
    readLitSummary};

} // namespace culprit
