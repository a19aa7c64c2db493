// What people paste of the end of a lit run: only its counts, or only the names of the tests.

#include "log/envelopes/Envelopes.h"

#include "log/Limits.h"

#include <fmt/format.h>

namespace culprit {
namespace {

bool readName(std::string_view line, EnvelopeState &state, const Rules &rules) {
  static const Regex name(
      R"(^(?:[-*+] +(?:\[.\] +)?|\d+\. +)?`?(([A-Za-z][\w+. -]*(?:\([\w-]+\))?(?: :: [\w.-]+)?) :: ([\w./+=@-]+))`?,?$)");
  // Other languages write " :: " too.
  static const Regex testPath(R"(\w/[^/]+\.\w+$|(?:^|/)\./|\.(?:ll|mir|mlir|py|test|cpp)$)");
  const Match match = name.search(line);
  if (!match || match[3].find_first_of("./") == std::string_view::npos ||
      (rules.suiteNamed(match[2]) == nullptr &&
       (contains(match[2], " ") || !testPath.matches(match[3]))))
    return false;
  if (state.bareTests.size() <= limits::failures && line.size() < limits::fieldLength)
    state.bareTests.push_back(match.str(1));
  return true;
}

std::string_view codeOfCount(std::string_view label) {
  if (label.starts_with("Unresolved"))
    return "UNRESOLVED";
  if (contains(label, "Pass"))
    return "XPASS";
  return label == "Timed Out" ? "TIMEOUT" : "FAIL";
}

/// Whether the names that stood under no heading are those of tests that failed.
bool bareTestsFailed(const EnvelopeState &state) {
  if (!state.countedCodes.empty())
    return std::ranges::any_of(state.countedCodes, [&](const std::string &code) {
      return !isIn(code, state.headedCodes);
    });
  // Of lit's lists, only that of the unexpected passes comes after the failed tests.
  return !state.litStarted && !state.litCountedPasses &&
         std::ranges::all_of(state.headedCodes, [](auto &code) { return code == "XPASS"; });
}

bool readLitSummary(std::string_view line, EnvelopeState &state, Collector &collector) {
  static const Regex count(
      R"(^(Failed|Unresolved|Timed Out|Unexpectedly Passed|Unexpected Failures|)"
      R"(Unexpected Passes|Unresolved Tests) *: +([1-9]\d*)(?: +\( *[\d.]+%\))?$)");
  state.litStarted |= line == "-- Available Tests --";
  state.litCountedPasses |= line.starts_with("Passed") || line.starts_with("Expected Passes");
  const Match match = count.search(line);
  if (!match)
    return readName(line, state, collector.context.rules);
  addOnce(state.countedCodes, codeOfCount(match[1]));
  collector.addUnexplained(fmt::format(
      "lit counted \"{}: {}\", and the log names none of these tests", match[1], match[2]));
  return true;
}

} // namespace

void endBareTests(EnvelopeState &state, Collector &collector) {
  if (bareTestsFailed(state))
    for (const std::string &test : state.bareTests)
      collector.addListed(test, "FAIL", /*cut=*/false);
}

const Envelope litSummaryEnvelope = {
    R"( :: \S+$|^(?:Failed|Passed|Expected P|Unresolved|Timed Out|Unexpected)[\w ]*: +\d|^-- Available Tests)",
    readLitSummary};

} // namespace culprit
