#include "explain/Causes.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// A test of one RUN line: the failing line's first tool, printing its IR after every pass. It is
/// made from the checkout's own test, never from a log.
std::optional<std::string> dumpingTest(const LitTest &test, int failingLine) {
  static const Regex tool(R"(^(.*?(?:^|[\s|])(opt|llc|%clang\w*|clang))(\s[^|]*))");
  static const Regex redirection(R"(\s[12]?>(?:&\d|\s*\S+))");
  const auto line = std::ranges::find_if(test.runLines, [&](const RunLine &one) {
    return one.line <= failingLine && failingLine <= one.lastLine;
  });
  const Match match = line == test.runLines.end() ? Match() : tool.search(line->text);
  if (!match)
    return std::nullopt;
  std::string text;
  int number = 0;
  for (const std::string_view original : splitLines(test.text)) {
    // Earlier lines may write the failing line's input; later ones are not needed.
    if (++number == line->line)
      text += fmt::format("{}RUN: {}{} {}-print-after-all > /dev/null 2> %t.passes\n",
                          original.substr(0, original.find("RUN:")), match[1],
                          redirection.replaceAll(match[3], ""),
                          contains(match[2], "clang") ? "-mllvm " : "");
    else
      text += (number > line->line ? replaceAll(original, "RUN:", "COM:") : std::string(original)) +
              "\n";
  }
  return text;
}

/// Each dump's heading and text.
std::vector<std::pair<std::string, std::string>>
dumpsOf(const Trial &trial, const std::string &test, Experiment &experiment) {
  static const Regex heading(R"(\*\*\* IR Dump After (.*) \*\*\*)");
  auto files = experiment
                   .capture(trial.with({.files = {{trial.check.path, FileContent{test}}}},
                                       "printing after each pass"))
                   .leftovers;
  const std::string &text = files[fmt::format("{}.tmp.passes", baseName(trial.check.path))];
  std::vector<std::pair<std::string, std::string>> dumps;
  for (const std::string_view line : splitLines(text)) {
    if (const Match match = heading.search(line))
      dumps.emplace_back(match[1], "");
    else if (!dumps.empty())
      dumps.back().second.append(line).append("\n");
  }
  return dumps;
}

} // namespace

FirstPass firstDifferingPass(const Blame &blame, const LitTest &test, int runLine) {
  const auto dumping = dumpingTest(test, runLine);
  if (!dumping)
    return {};
  Trial passing = blame.passing;
  passing.check = blame.failing.check;
  const auto before = dumpsOf(passing, *dumping, blame.experiment);
  const auto after = dumpsOf(blame.failing, *dumping, blame.experiment);
  const Failure &failure = blame.failure();
  const bool died = failure.kind == FailureKind::Crash || failure.kind == FailureKind::Sanitizer;
  const auto [old, now] = std::ranges::mismatch(before, after, [&](auto &left, auto &right) {
    // What a tool says as it dies follows the dump of the pass before.
    const bool isLast = died && &right == &after.back();
    return left.first == right.first && (isLast ? right.second.starts_with(trimRight(left.second))
                                                : left.second == right.second);
  });
  // Analyses and some passes print no dump, so only the crash itself can say where it was.
  if (now == after.end() || old == before.end())
    return {died ? failure.pass : ""};
  if (old->first == now->first)
    return {now->first, readableDifference(old->second, now->second, "", blame.rules)};
  const bool wasRemoved = std::next(old) != before.end() && std::next(old)->first == now->first;
  return {wasRemoved ? old->first : now->first};
}

} // namespace culprit
