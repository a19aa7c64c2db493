#include "explain/Causes.h"

#include "passes/Dumps.h"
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

Dumps dumpsOf(const Trial &trial, const std::string &test, Experiment &experiment) {
  auto files = experiment
                   .capture(trial.with({.files = {{trial.check.path, FileContent{test}}}},
                                       "printing after each pass"))
                   .leftovers;
  return dumpsIn(files[fmt::format("{}.tmp.passes", baseName(trial.check.path))]);
}

} // namespace

FirstPass firstDifferingPass(const Blame &blame, const LitTest &test, int runLine) {
  const auto dumping = dumpingTest(test, runLine);
  if (!dumping)
    return {};
  Trial passing = blame.passing;
  Trial failing = blame.failing;
  failing.check.measure.clear();
  passing.check = failing.check;
  const auto before = dumpsOf(passing, *dumping, blame.experiment);
  const auto after = dumpsOf(failing, *dumping, blame.experiment);
  const Failure &failure = blame.failure();
  const bool died = failure.kind == FailureKind::Crash || failure.kind == FailureKind::Sanitizer;
  const DifferingPass first = firstDifference(before, after, died);
  // Analyses and some passes print no dump, so only the crash itself can say where it was.
  if (first.name.empty())
    return {died ? failure.pass : ""};
  return {first.name, readableDifference(first.before, first.after, "", blame.rules)};
}

} // namespace culprit
