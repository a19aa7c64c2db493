// Failed expectations of Google Test.

#include "log/formats/Formats.h"

namespace culprit {
namespace {

const Regex &caseFilter() {
  static const Regex filter(R"(--gtest_filter=(\S+))");
  return filter;
}

bool readUnitTest(const Evidence &evidence, Failure &failure) {
  static const Regex place(
      R"(^(\S.*?)(?::(\d+): F(?:ailure|AILURE)|\((\d+)\): error: ?(.*))$|^unknown file: )");
  static const Regex barePlace(R"(^(\S.*\.(?:cpp|cc|h)):(\d+)$)");
  static const Regex failedCase(R"(^\[  FAILED  \] ([\w/]+\.[\w/]+))");
  const bool surelyUnitTest =
      evidence.fromUnitTest || contains(failure.test, "/./") || evidence.find(failedCase);
  const Strings &lines = evidence.output;
  auto first = std::ranges::find_if(lines, [&](const std::string &line) {
    return surelyUnitTest ? place.matches(line) || barePlace.matches(line)
                          : line.ends_with(": Failure") || line.ends_with(": FAILURE");
  });
  if (evidence.runLine > 0 || (first == lines.end() && !evidence.find(failedCase)))
    return false;
  setKind(failure, FailureKind::UnitTest);
  failure.unitTest = evidence.find(failedCase)[1];
  if (failure.unitTest.empty())
    failure.unitTest = runningCase(evidence);
  if (first == lines.end())
    return true;

  const Match where = place.matches(*first) ? place.search(*first) : barePlace.search(*first);
  failure.file = bestPath(where[1], evidence.context);
  failure.line = where.number(2) + where.number(3);
  Strings explanation;
  addOnce(explanation, where[4]);
  constexpr size_t mostLines = 5;
  for (++first; first != lines.end() && !first->empty() && explanation.size() < mostLines &&
                !first->starts_with('[') && !place.matches(*first) && !barePlace.matches(*first);
       ++first)
    explanation.push_back(*first);
  failure.message = join(explanation, " ");
  // The expression identifies the check; the values that follow it may vary.
  const size_t expression = failure.message.starts_with("Expected equality") ? 1 : 0;
  if (expression < explanation.size())
    failure.signature.add("check", stableText(explanation[expression].substr(
                                       0, explanation[expression].find(", actual"))));
  return true;
}

} // namespace

std::string runningCase(const Evidence &evidence) {
  static const Regex started(R"(^\[ RUN +\] (\S+))");
  for (auto line = evidence.output.rbegin(); line != evidence.output.rend(); ++line)
    if (const Match match = started.search(*line))
      return match.str(1);
  return caseFilter().search(evidence.command).str(1);
}

std::vector<std::pair<std::string, Strings>> splitShard(const Strings &lines) {
  std::vector<std::pair<std::string, Strings>> cases;
  for (const std::string &line : lines) {
    if (const Match match = caseFilter().search(line))
      cases.push_back({match.str(1), {"Script:", "--"}});
    if (!cases.empty() && line != "Script:")
      cases.back().second.push_back(line);
  }
  return cases;
}

const Format unitTestFormat = {R"(\d: F(?:ailure|AILURE)$|\[  FAILED  \]|\[ RUN      \])",
                               readUnitTest};

} // namespace culprit
