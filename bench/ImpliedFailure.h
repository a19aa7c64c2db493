#pragma once

// What a log would show of a test that a commit edited. Either its old text fails on the new code,
// whose output the new CHECK lines stand for, or else its new text fails on the old code.

#include "git/Patch.h"
#include "locate/LitTest.h"

#include "culprit/model/Failure.h"

#include <fmt/format.h>

#include <set>

namespace culprit {

struct CheckLine {
  int line = 0;
  /// "LABEL", "NEXT" and so on; empty for a plain CHECK.
  std::string kind;
  std::string text;
  /// A line that it matches. Variables are all alike, as renaming them fails no test.
  std::string output;
};

inline std::vector<CheckLine> checkLinesOf(const LitTest &test, const RunLine &run) {
  static const Regex variable(R"(\[\[.*?\]\]+)");
  static const Regex wildcard(R"(\{\{.*?\}\}+)");
  Strings prefixes;
  for (const RunCommand &command : commandsOf(run.text))
    if (command.program == "FileCheck") {
      for (const char *option : {"check-prefix", "check-prefixes"})
        for (const std::string &list : optionValues(command, option))
          for (const std::string &prefix : split(list, ","))
            prefixes.push_back(Regex::quote(prefix));
      if (prefixes.empty())
        prefixes.emplace_back("CHECK");
    }
  std::vector<CheckLine> checks;
  if (prefixes.empty())
    return checks;
  const Regex directive(fmt::format(R"((?:^|[^\w-])(?:{})(?:-(LABEL|NEXT|SAME|NOT|DAG|EMPTY))?:)",
                                    join(prefixes, "|")));
  int number = 0;
  for (const std::string_view line : splitLines(test.text)) {
    ++number;
    if (const Match match = contains(line, ":") ? directive.search(line) : Match()) {
      const std::string_view pattern = line.substr(match[0].end() - line.begin());
      const std::string output = wildcard.replaceAll(variable.replaceAll(pattern, "%v"), " ");
      checks.push_back({number, match.str(1), std::string(line), join(split(output, " \t"), " ")});
    }
  }
  return checks;
}

inline bool isLabel(const CheckLine &check) { return check.kind == "LABEL"; }

inline Patch changesBetween(const std::vector<CheckLine> &before,
                            const std::vector<CheckLine> &after) {
  const auto textOf = [](const std::vector<CheckLine> &checks) {
    std::string text;
    for (const CheckLine &check : checks)
      text += (check.kind == "NOT" ? "not " : "") + check.output + "\n";
    return text;
  };
  return patchBetween(textOf(before), textOf(after), 0);
}

/// The expected line and the actual one. FileCheck stops at the first mismatch.
inline std::optional<Failure> firstMismatch(const std::vector<CheckLine> &before,
                                            const std::vector<CheckLine> &after,
                                            const std::set<int> &editedInput) {
  for (const Hunk &hunk : changesBetween(before, after)) {
    const auto gone = before.begin() + hunk.oldStart - (hunk.oldCount > 0 ? 1 : 0);
    const auto come = after.begin() + hunk.newStart - (hunk.newCount > 0 ? 1 : 0);
    // A function that was added, removed or renamed says nothing about the tool, and nor does a
    // further CHECK line where any number of lines may stand.
    if (gone == before.end() || std::any_of(gone, gone + hunk.oldCount, isLabel) ||
        std::any_of(come, come + hunk.newCount, isLabel) ||
        (hunk.oldCount == 0 && gone->kind != "NEXT"))
      continue;
    const auto label = std::find_if(std::reverse_iterator(gone), before.rend(), isLabel);
    const auto nextLabel = std::find_if(gone, before.end(), isLabel);
    const auto edited = editedInput.lower_bound(label == before.rend() ? 0 : label->line);
    if (edited != editedInput.end() && (nextLabel == before.end() || *edited < nextLabel->line))
      continue;
    const bool showsLine =
        come != after.end() && come->kind != "NOT" && (hunk.newCount > 0 || gone->kind == "NEXT");
    return Failure{.kind = FailureKind::FileCheck,
                   .line = gone->line,
                   .expected = gone->text,
                   .actual = showsLine ? come->output : ""};
  }
  return std::nullopt;
}

/// The first CHECK line that is new. Nothing says what the old code prints in its place.
inline std::optional<Failure> firstNewCheck(const std::vector<CheckLine> &before,
                                            const std::vector<CheckLine> &after) {
  static const Regex blockLabel(R"(^(?:\S*:|\W*bb\S*:.*|)$)");
  for (const Hunk &hunk : changesBetween(before, after)) {
    if (hunk.newCount == 0)
      continue;
    auto first = after.begin() + hunk.newStart - 1;
    const auto end = first + hunk.newCount;
    // A new function may seem to start with the last lines of the one before it.
    if (const auto label = std::find_if(first, end, isLabel); hunk.oldCount == 0 && label != end)
      first = label;
    // The old code prints the labels too.
    const auto failing = std::find_if(first, end - 1, [](const CheckLine &check) {
      return !isLabel(check) && !blockLabel.matches(check.output);
    });
    return Failure{
        .kind = FailureKind::FileCheck, .line = failing->line, .expected = failing->text};
  }
  return std::nullopt;
}

inline Failure placedAt(Failure failure, const LitTest &test, const RunLine &run) {
  failure.test = failure.file = test.path;
  failure.runLine = run.line;
  failure.command = run.text;
  return failure;
}

/// The RUN line of `test` that differs from `run` at most in its prefixes, or null.
inline const RunLine *counterpartOf(const RunLine &run, const LitTest &test) {
  const auto toolsOf = [](const RunLine &line) {
    return split(line.text.substr(0, line.text.find("FileCheck")), " \t");
  };
  auto same = std::ranges::find(test.runLines, run.text, &RunLine::text);
  if (same == test.runLines.end())
    same = std::ranges::find(test.runLines, toolsOf(run), toolsOf);
  return same == test.runLines.end() ? nullptr : &*same;
}

/// Empty where the old text would still pass, as when the commit only adds cases.
inline std::optional<Failure> failureOnNewCode(const LitTest &before, const LitTest &after) {
  static const Regex comment(R"(^\s*(?:;|//|#|@ |! |$)|[;#/] *[A-Z][A-Z0-9_-]*:)");
  std::set<int> editedInput;
  for (const Hunk &hunk : patchBetween(before.text, after.text, 0))
    for (int index = 0; index < hunk.oldCount; ++index)
      if (!comment.matches(std::string_view(hunk.lines[index]).substr(1)))
        editedInput.insert(hunk.oldStart + index);
  for (const RunLine &run : before.runLines)
    // Other output is no news from another command.
    if (const RunLine *same = counterpartOf(run, after))
      if (auto failure =
              firstMismatch(checkLinesOf(before, run), checkLinesOf(after, *same), editedInput))
        return placedAt(std::move(*failure), before, run);
  return std::nullopt;
}

/// The first new CHECK line is taken to fail, or else the first new command. Empty where the commit
/// adds neither.
inline std::optional<Failure> failureOnOldCode(const LitTest &before, const LitTest &after) {
  for (const RunLine &run : after.runLines) {
    const RunLine *same = counterpartOf(run, before);
    if (auto failure = firstNewCheck(checkLinesOf(before, same != nullptr ? *same : run),
                                     checkLinesOf(after, run)))
      return placedAt(std::move(*failure), after, run);
  }
  for (const RunLine &run : after.runLines)
    if (counterpartOf(run, before) == nullptr)
      return placedAt({.kind = FailureKind::ExitCode}, after, run);
  return std::nullopt;
}

} // namespace culprit
