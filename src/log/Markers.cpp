#include "log/Markers.h"

#include "text/Regex.h"
#include "text/Text.h"

#include <array>

namespace culprit {
namespace {

using Type = Marker::Type;

/// "[12/345]", "1.234 [5/6/7]", "[9%/1.2s :: 5->6->7 (of 18)]", Bazel's "[1,234 / 5,678]", and
/// make's "[ 50%]".
Marker progressOf(std::string_view line) {
  const size_t open = line[0] == '[' ? 0 : line.find_first_not_of("0123456789.s ");
  if (open == std::string_view::npos || line[open] != '[')
    return {};
  bool slash = false;
  bool percent = false;
  for (const char c : line.substr(open + 1, 60)) {
    if (c == ']' && (slash || percent))
      return {slash ? Type::NinjaProgress : Type::MakeProgress};
    slash |= c == '/';
    percent |= c == '%';
    if (!isDigit(c) && c != '/' && !isIn(c, std::string_view("% ,.:|s->(of)")))
      break;
  }
  return {};
}

/// The code of lit's "CODE: Suite :: path", or "" for any other line.
std::string_view resultCodeOf(std::string_view line) {
  constexpr std::array<std::string_view, 14> codes = {
      "PASS",    "FAIL",       "XFAIL",    "UNSUPPORTED", "XPASS", "TIMEOUT", "FLAKYPASS",
      "SKIPPED", "UNRESOLVED", "EXCLUDED", "FIXED",       "NOEXE", "KPASS",   "NOCHANGE"};
  for (const std::string_view code : codes) {
    if (line[0] != code[0] || !line.starts_with(code) || !line.substr(code.size()).starts_with(':'))
      continue;
    // Inside an LLDB test, each case has a line like lit's, with its compiler in parentheses.
    const size_t separator = line.find(" :: ", code.size());
    const bool ofLit =
        separator != std::string_view::npos && !contains(line.substr(0, separator), " (");
    return ofLit ? code : std::string_view();
  }
  return {};
}

Marker resultOf(std::string_view line, std::string_view code) {
  // Most lines of a long log end here, and nothing reads their names.
  if (!isFailingCode(code))
    return {Type::Result, {}, code};
  std::string_view name = trimLeft(line.substr(code.size() + 1));
  const size_t count = name.rfind(" (");
  if (count != std::string_view::npos && count + 2 < name.size() && isDigit(name[count + 2]))
    name = name.substr(0, count);
  return {Type::Result, name, code};
}

Marker listOf(std::string_view line) {
  static const Regex heading(R"(^([A-Z][A-Za-z ]+) Tests \(\d+\):$)");
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> codes = {
      {{"Failed", "FAIL"},
       {"Failing", "FAIL"},
       {"Unresolved", "UNRESOLVED"},
       {"Timed Out", "TIMEOUT"},
       {"Unexpectedly Passed", "XPASS"},
       {"Unexpected Passing", "XPASS"}}};
  const Match match = heading.search(line);
  for (const auto &[title, code] : codes)
    if (match[1] == title)
      return {Type::List, {}, code};
  return match ? Marker{Type::List, {}, "PASS"} : Marker{};
}

/// Markdown takes lit's asterisks for emphasis, so a pasted log has more, fewer or escaped ones.
Marker starsOf(std::string_view line) {
  static const Regex banner(R"(^TEST (?:'|\xE2\x80\x98)(.*)(?:'|\xE2\x80\x99) FAILED)");
  constexpr std::string_view decoration = "*\\ ";
  constexpr int ruleLength = 20;
  const size_t start = line.find_first_not_of(decoration);
  if (start == std::string_view::npos)
    return std::ranges::count(line, '*') == ruleLength && !contains(line, " ") ? Marker{Type::Rule}
                                                                               : Marker{};
  line = line.substr(start, line.find_last_not_of(decoration) + 1 - start);
  if (const std::string_view code = resultCodeOf(line); !code.empty())
    return resultOf(line, code);
  if (line.ends_with("):"))
    return listOf(line);
  const Match match = banner.search(line);
  return match ? Marker{Type::Banner, match[1]} : Marker{};
}

struct Pattern {
  std::string_view start;
  Type type;
  /// Its first group is the marker's name. Empty where `start` says it all.
  std::string_view pattern;
};

/// make translates the word "Error".
constexpr auto makeFailed = R"(^g?make(?:\[\d+\])? ?: \*\*\* \[(?:.*: )?(.*)\] (?:Error|\S+ \d+$))";
constexpr auto litFatal = R"(^(?:llvm-)?lit(?:\.py)?: .*\bfatal: (.*))";
constexpr auto litCannotList = R"(warning: unable to discover google-tests in '(.*?)')";

constexpr std::array<Pattern, 28> patterns = {{
    {"FAILED: Build did NOT", Type::BuildStopped, ""},
    {"FAILED: ", Type::Edge, R"(^FAILED: +(?:\[code=\S+\] )?(\S+))"},
    {"ERROR: ", Type::Edge, R"(^ERROR: \S*BUILD\S*:\d+:\d+: \w+ (\S+) .*failed)"},
    {"ERROR: Build did NOT", Type::BuildStopped, ""},
    {"INFO: ", Type::BuildNote, R"(^INFO: (?:Elapsed|Build comp|Found \d|Analyzed|\d+ process))"},
    {"ninja: build stopped", Type::BuildStopped, ""},
    {"ninja: no work", Type::BuildNote, ""},
    {"ninja: Entering", Type::BuildNote, ""},
    {"make", Type::MakeError, makeFailed},
    {"gmake", Type::MakeError, makeFailed},
    {"-- Testing: ", Type::LitStart, ""},
    {"llvm-lit", Type::LitGaveUp, litFatal},
    {"lit", Type::LitGaveUp, litFatal},
    {"llvm-lit", Type::LitCannotList, litCannotList},
    {"lit", Type::LitCannotList, litCannotList},
    {"Total Discovered Tests: ", Type::LitEnd, ""},
    {"Testing Time: ", Type::BuildNote, ""},
    {"-- Build files have been written", Type::BuildNote, ""},
    {"Step ", Type::Step, R"(^Step \d+ \((.*?)\) \w+:)"},
    {"@@@BUILD_STEP", Type::Step, R"(^@@@BUILD_STEP (.*)@@@)"},
    {"##[group]Run ", Type::Step, ""},
    {"program finished with exit code", Type::StepEnd, R"(code (-?\d+))"},
    {"Process completed with exit code", Type::StepEnd, R"(code (-?\d+))"},
    {"<summary>", Type::Summary, R"(^<summary>(.*)</summary>)"},
    {"<details><summary>", Type::Summary, R"(<summary>(.*)</summary>)"},
    {"</details>", Type::Fence, ""},
    {"If these failures are unrelated to your changes", Type::Fence, ""},
    {"```", Type::Fence, ""},
}};

Marker patternOf(std::string_view line) {
  static const auto compiled = [] {
    std::vector<Regex> all;
    all.reserve(patterns.size());
    for (const Pattern &pattern : patterns)
      all.emplace_back(pattern.pattern);
    return all;
  }();
  static const auto byFirstByte = [] {
    std::array<std::vector<size_t>, 256> all;
    for (size_t index = 0; index < patterns.size(); ++index)
      all.at(static_cast<unsigned char>(patterns[index].start[0])).push_back(index);
    return all;
  }();
  for (const size_t index : byFirstByte[static_cast<unsigned char>(line[0])])
    if (line.starts_with(patterns[index].start))
      if (const Match match = compiled[index].search(line))
        return {patterns[index].type, match[1], match[1]};
  return {};
}

} // namespace

Marker markerOf(std::string_view line) {
  if (line.empty() || line[0] == '/')
    return {};
  if (line[0] == '[' || isDigit(line[0]))
    return progressOf(line);
  if (line[0] == '*' || line.starts_with("\\*") || line.starts_with("TEST "))
    return starsOf(line);
  if (line[0] >= 'A' && line[0] <= 'Z') {
    if (const std::string_view code = resultCodeOf(line); !code.empty())
      return resultOf(line, code);
    if (line.ends_with("):") && contains(line, " Tests ("))
      return listOf(line);
  }
  return patternOf(line);
}

bool isFailingCode(std::string_view code) {
  return code == "FAIL" || code == "XPASS" || code == "TIMEOUT" || code == "UNRESOLVED" ||
         code == "KPASS" || code == "NOEXE";
}

} // namespace culprit
