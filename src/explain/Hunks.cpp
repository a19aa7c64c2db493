#include "explain/Hunks.h"

#include "locate/Trace.h"

#include <fmt/format.h>

#include <cmath>

namespace culprit {
namespace {

Strings matchesIn(std::string_view text, const Regex &pattern) {
  Strings found;
  for (const Match &match : pattern.searchAll(text))
    addOnce(found, match.firstGroup());
  return found;
}

/// The names that an error is about: those that it quotes, or else those that its line calls.
Strings namesIn(const Failure &error, std::string_view sourceLine) {
  static const Regex quoted(R"((?:'|`|‘)(?:[^'`(]*?[ :*&])??(\w+)(?:\(|'|’))");
  static const Regex called(R"((\w{3,})\s*\()");
  static const Regex file(R"(([\w.+-]+\.(?:h|cpp|inc|def|td))\b)");
  Strings names = matchesIn(error.message, quoted);
  append(names, matchesIn(error.message, file));
  append(names, matchesIn(join(error.symbols, " "), called));
  append(names, matchesIn(sourceLine, called));
  std::erase_if(names, [](const std::string &name) {
    return isIn(name, Strings{"for", "while", "switch", "return", "sizeof", "int", "bool", "void"});
  });
  return names;
}

std::string marked(std::string_view lines, char mark) {
  std::string text;
  for (const std::string_view line : splitLines(lines))
    text += fmt::format("{}{}\n", mark, line);
  return text;
}

int lineCount(std::string_view text) { return static_cast<int>(splitLines(text).size()); }

} // namespace

Hunks::Hunks(const Blame &blame, std::string at, const Overlay &undone)
    : blame(blame), commit(std::move(at)), edits(editsOf(blame.repository(), commit, undone)) {
  std::vector<Definition> outline;
  for (const LineEdit &edit : edits) {
    if (!texts.contains(edit.path)) {
      texts[edit.path] = blame.repository().read(commit, edit.path).value_or("");
      outline = outlineOf(isSourceFile(edit.path) && !edit.wholeFile ? texts[edit.path] : "");
    }
    const auto around = std::ranges::lower_bound(outline, edit.line, {}, &Definition::lastLine);
    functions.push_back(around != outline.end() && around->firstLine <= edit.line ? around->name
                                                                                  : "");
  }
}

Subset Hunks::all() const {
  Subset subset;
  while (subset.size() < size())
    subset.insert(subset.size());
  return subset;
}

Overlay Hunks::undo(const Subset &subset) const {
  std::vector<LineEdit> chosen;
  for (const size_t index : subset)
    chosen.push_back(edits[index]);
  return applyEdits(blame.repository(), commit, chosen);
}

/// Log-odds, from reading alone.
double Hunks::cluesOf(size_t index, const Strings &words) const {
  const LineEdit &edit = edits[index];
  const Failure &failure = blame.failure();
  const auto code = [](const std::string &text) { return split(withoutComments(text), " \t\r\n"); };
  if (isSourceFile(edit.path) && code(edit.removed) == code(edit.added))
    return -8;
  const bool changesWord = std::ranges::any_of(words, [&](const std::string &word) {
    return contains(edit.removed, word) != contains(edit.added, word);
  });
  const bool onStack =
      !functions[index].empty() && std::ranges::any_of(failure.frames, [&](const Frame &frame) {
        return contains(frame.function, functions[index]);
      });
  const bool atError = edit.path == failure.file && edit.line <= failure.line &&
                       failure.line <= edit.line + lineCount(edit.removed);
  const bool known = std::ranges::any_of(blame.learned.hunks, [&](const GuiltyHunk &hunk) {
    return hunk.path == edit.path && hunk.line == edit.line;
  });
  // A header is dear to try, so it waits until the rest has been.
  const bool isShared = isSourceFile(edit.path) && !extension(edit.path).starts_with(".c");
  return (changesWord ? 2 : 0) + (onStack ? 3 : 0) + (atError ? 4 : 0) + (known ? 10 : 0) -
         (isShared ? 2 : 0);
}

std::vector<Member> Hunks::ranked() const {
  static const Regex word(R"(([A-Za-z_][\w-]{3,}))");
  constexpr double weightOfTrace = 3;
  const Failure &failure = blame.failure();
  const Strings words =
      matchesIn(join({failure.expected, failure.actual, failure.message}, " "), word);
  const bool traces = size() > 2 && blame.learned.hunks.empty() && blame.trials.check.runsTest() &&
                      failure.kind != FailureKind::Timeout;
  const Trace trace(traces ? blame.experiment.capture(blame.failing, Capture::Trace).trace : "");
  std::map<std::pair<std::string, std::string>, size_t> groups;
  std::vector<Member> members;
  for (size_t index = 0; index < size(); ++index) {
    const std::string &path = edits[index].path;
    double clues = cluesOf(index, words);
    if (const bool isHeader = path.ends_with(".h");
        trace.functionsRun() > 0 && (isHeader || path.ends_with(".cpp")))
      clues += weightOfTrace * trace.reachOf(undo({index})[path].value_or(FileContent()).text,
                                             texts.at(path), isHeader);
    // What lies outside every function has no group but its own.
    const std::string name = functions[index].empty() ? std::to_string(index) : functions[index];
    members.push_back({std::exp(clues), groups.try_emplace({path, name}, index).first->second});
  }
  return members;
}

Subset Hunks::calledForBy(const std::vector<Failure> &errors, const Subset &subset) const {
  Overlay files = undo(subset);
  Subset wanted;
  for (const Failure &error : errors) {
    const std::string text = files.contains(error.file)
                                 ? files[error.file].value_or(FileContent()).text
                                 : blame.repository().read(commit, error.file).value_or("");
    const size_t start = offsetOfLine(text, error.line);
    const size_t before = wanted.size();
    for (const std::string &name :
         namesIn(error, error.line > 0 ? text.substr(start, text.find('\n', start) - start) : "")) {
      const Regex mention("\\b" + Regex::quote(name) + "\\b");
      for (size_t index = 0; index < size(); ++index)
        if (const LineEdit &edit = edits[index];
            !subset.contains(index) &&
            (mention.matches(edit.removed + edit.added) ||
             (edit.wholeFile && baseName(edit.path) == name) || functions[index] == name))
          wanted.insert(index);
      // The names are in order of how much they say.
      if (wanted.size() > before)
        break;
    }
  }
  return wanted;
}

std::vector<GuiltyHunk> Hunks::describe(const Subset &subset) const {
  std::vector<GuiltyHunk> described;
  for (const size_t index : subset) {
    const LineEdit &edit = edits[index];
    if (edit.mode != 0) {
      described.push_back({edit.path, edit.line, "",
                           fmt::format("@@ -1 +1 @@\n-mode {:o}\n+mode {:o}\n", edit.mode,
                                       blame.repository().entry(commit, edit.path).value().mode)});
      continue;
    }
    const std::string_view text = texts.at(edit.path);
    const auto lines = [&](int first, int end) {
      const size_t start = offsetOfLine(text, first);
      return text.substr(start, offsetOfLine(text, end) - start);
    };
    const int end = edit.line + lineCount(edit.removed);
    const std::string_view above = lines(edit.line - 1, edit.line);
    const std::string_view below = lines(end, end + 1);
    const int around = lineCount(above) + lineCount(below);
    described.push_back(
        {edit.path, edit.line, functions[index],
         fmt::format("@@ -{0},{1} +{0},{2} @@\n", edit.line - lineCount(above),
                     around + lineCount(edit.added), around + lineCount(edit.removed)) +
             marked(above, ' ') + marked(edit.added, '-') + marked(edit.removed, '+') +
             marked(below, ' ')});
  }
  return described;
}

} // namespace culprit
