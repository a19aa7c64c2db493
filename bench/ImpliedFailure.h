#pragma once

// What a log would show of a test's old text, once a commit has changed the tool's output. The
// test's new CHECK lines stand for that output.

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

/// The expected line and the actual one. FileCheck stops at the first mismatch.
inline std::optional<Failure> firstMismatch(const std::vector<CheckLine> &before,
                                            const std::vector<CheckLine> &after,
                                            const std::set<int> &editedInput) {
  const auto textOf = [](const std::vector<CheckLine> &checks) {
    std::string text;
    for (const CheckLine &check : checks)
      text += (check.kind == "NOT" ? "not " : "") + check.output + "\n";
    return text;
  };
  const auto isLabel = [](const CheckLine &check) { return check.kind == "LABEL"; };
  for (const Hunk &hunk : patchBetween(textOf(before), textOf(after), 0)) {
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

/// Empty where the old text would still pass, as when the commit only adds cases.
inline std::optional<Failure> impliedFailure(const LitTest &before, const LitTest &after) {
  static const Regex comment(R"(^\s*(?:;|//|#|@ |! |$)|[;#/] *[A-Z][A-Z0-9_-]*:)");
  std::set<int> editedInput;
  for (const Hunk &hunk : patchBetween(before.text, after.text, 0))
    for (int index = 0; index < hunk.oldCount; ++index)
      if (!comment.matches(std::string_view(hunk.lines[index]).substr(1)))
        editedInput.insert(hunk.oldStart + index);
  const auto toolsOf = [](const RunLine &run) {
    return split(run.text.substr(0, run.text.find("FileCheck")), " \t");
  };
  for (const RunLine &run : before.runLines) {
    // Only its prefixes may have changed, or else other output is no news.
    auto same = std::ranges::find(after.runLines, run.text, &RunLine::text);
    if (same == after.runLines.end())
      same = std::ranges::find(after.runLines, toolsOf(run), toolsOf);
    if (same == after.runLines.end())
      continue;
    if (auto failure =
            firstMismatch(checkLinesOf(before, run), checkLinesOf(after, *same), editedInput)) {
      failure->test = failure->file = before.path;
      failure->runLine = run.line;
      failure->command = run.text;
      return failure;
    }
  }
  return std::nullopt;
}

} // namespace culprit
