#include "log/RunProgress.h"

#include "text/Regex.h"

namespace culprit {
namespace {

/// JUnit's spelling of a name and lit's give the same key.
std::string watchKeyOf(std::string_view test) { return replaceAll(test, ".", "_"); }

std::string_view suiteOfResult(std::string_view test) { return test.substr(0, test.find(" :: ")); }

TestResult resultOfCode(std::string_view code) {
  if (code == "PASS" || code == "FLAKYPASS")
    return TestResult::Passed;
  if (code == "XFAIL")
    return TestResult::ExpectedToFail;
  if (code == "UNSUPPORTED" || code == "SKIPPED")
    return TestResult::Unsupported;
  return isFailingCode(code) ? TestResult::Failed : TestResult::Unnamed;
}

bool endsBuild(std::string_view line) {
  // LLVM's bots have Ninja print how many commands remain, run and have finished.
  static const Regex last(R"(^ninja: no work|\[100%\] Built|\[0/[01]/\d+\])");
  static const Regex counts(R"(\[ *(\d+)/(\d+)\] (Building|Linking|Generating)?)");
  const Match match = counts.search(line);
  // A command that has the console, such as an install, is counted before it runs.
  return match ? match.number(1) + (match[3].empty() ? 1 : 0) >= match.number(2)
               : last.matches(line);
}

} // namespace

void RunProgress::watch(const Strings &tests) {
  for (const std::string &test : tests)
    watched[watchKeyOf(test)] = {test, TestResult::Unnamed};
}

void RunProgress::read(std::string_view line, Marker::Type type) {
  using Type = Marker::Type;
  if (type == Type::NinjaProgress || type == Type::MakeProgress ||
      line.starts_with("ninja: no work")) {
    buildLine = line;
    inSummary = false;
  } else if (type == Type::LitStart || type == Type::Result) {
    testing = true;
    inSummary = false;
  } else if (type == Type::LitEnd || line.starts_with("Testing Time: ")) {
    counted.runs += std::exchange(inSummary, true) ? 0 : 1;
    testing = false;
    buildLine.clear();
  } else if (testing || inSummary) {
    partial |= line.ends_with("skipping remaining tests");
    if (inSummary)
      readSummary(trimLeft(line));
  }
  if (!watched.empty())
    readResult(trimLeft(line));
}

void RunProgress::readResult(std::string_view line) {
  static const Regex result(R"(^([A-Z]+): (.* :: .*) \(\d+ of \d+)");
  if (!contains(line, " :: ")) {
    listed = line.starts_with("Expectedly Failed Tests (") ? "XFAIL" : "";
    if (line.starts_with("Unsupported Tests (") || line.starts_with("Skipped Tests ("))
      listed = "UNSUPPORTED";
  } else if (!listed.empty()) {
    addResult(line, listed);
  } else if (const Match match = result.search(line)) {
    addResult(match[2], match[1]);
  }
}

void RunProgress::readSummary(std::string_view line) {
  static const Regex count(
      R"(^(?:(Unsupported|Skipped|Expectedly Failed|Expected Failures)|(Excluded)|Passed|Failed|)"
      R"(Expected Passes|Unexpected|Unresolved|Timed Out)[\w ]*: +(\d{1,7})\b)");
  const Match match = count.search(line);
  counted.found += match.number(3);
  counted.disabled += match[1].empty() ? 0 : match.number(3);
  partial |= !match[2].empty();
}

void RunProgress::addResult(std::string_view test, std::string_view code) {
  const TestResult result = resultOfCode(code);
  partial |= code == "EXCLUDED";
  if (result == TestResult::Passed && !suitesWithPasses.contains(suiteOfResult(test)))
    suitesWithPasses.emplace(suiteOfResult(test));
  // Of several runs, such as those of two stages, one that failed counts most, and then a pass.
  if (const auto found = watched.find(watchKeyOf(test)); found != watched.end()) {
    TestResult &known = found->second.second;
    if (result == TestResult::Failed ||
        (known != TestResult::Failed && known != TestResult::Passed))
      known = result;
  }
}

void RunProgress::endResultFile() { ++counted.runs; }

RunProgress::Ending RunProgress::ending() const {
  if (testing || (!buildLine.empty() && !endsBuild(buildLine)))
    return Ending::Early;
  if (counted.runs > 0)
    return partial ? Ending::Built : Ending::Tested;
  return buildLine.empty() ? Ending::Unknown : Ending::Built;
}

TestResults RunProgress::results() const {
  TestResults all;
  for (const auto &[key, entry] : watched) {
    const auto &[test, result] = entry;
    // lit names the cases of a unit test only when they fail.
    const bool isUnitTest = contains(test, "/./") || suiteOfResult(test).ends_with("Unit") ||
                            !contains(baseName(test), ".");
    if (result != TestResult::Unnamed)
      all[test] = result;
    else if (!isUnitTest && ending() == Ending::Tested &&
             suitesWithPasses.contains(suiteOfResult(test)))
      all[test] = TestResult::Absent;
  }
  return all;
}

} // namespace culprit
