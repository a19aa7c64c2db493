#include "explain/Causes.h"

#include <fmt/core.h>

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
std::vector<std::pair<std::string, std::string>> dumpsOf(Trial trial, const std::string &test,
                                                         Experiment &experiment) {
  static const Regex heading(R"(\*\*\* IR Dump After (.*) \*\*\*)");
  trial.testFiles[trial.check.path] = FileContent{test};
  trial.experiment = "printing after each pass";
  auto files = experiment.capture(trial).leftovers;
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

std::string firstDifferingPass(const Blame &blame) {
  const RangeTrials &trials = blame.trials;
  const std::string &path = blame.failing.check.path;
  const auto own = blame.repository().read(blame.failing.source.commit, path);
  const auto test =
      dumpingTest(trials.isPinned() || !own ? trials.test : LitTest::parse(path, *own),
                  blame.failure().runLine);
  if (!test)
    return "";
  Trial passing = blame.passing;
  passing.check = blame.failing.check;
  const auto before = dumpsOf(passing, *test, blame.experiment);
  const auto after = dumpsOf(blame.failing, *test, blame.experiment);
  const auto [old, now] = std::ranges::mismatch(before, after);
  // A pass that crashes prints no dump, and one that was removed has none either.
  if (now == after.end() || (old != before.end() && old->first != now->first &&
                             std::next(old) != before.end() && std::next(old)->first == now->first))
    return old == before.end() ? "" : old->first;
  return now->first;
}

} // namespace culprit
