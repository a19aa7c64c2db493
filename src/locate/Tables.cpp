#include "locate/Tables.h"

#include "git/Patch.h"
#include "locate/Outline.h"
#include "text/Regex.h"

namespace culprit {
namespace {

/// The def or class that has this line, up to the next one.
std::string recordAround(const std::vector<std::string_view> &lines, size_t line) {
  static const Regex start(R"(^\s*(?:defm?|class|multiclass)\b)");
  while (line > 0 && !start.matches(lines[line]))
    --line;
  std::string record(lines[line]);
  for (++line; line < lines.size() && !start.matches(lines[line]); ++line)
    record += lines[line];
  return record;
}

bool isPattern(const std::string &record, const std::vector<std::string_view> &lines) {
  static const Regex pattern(R"(Pat(?:Frag|Leaf|tern)?s?\s*<)");
  static const Regex parent(R"(:\s*(\w+))");
  if (pattern.matches(record))
    return true;
  const Match named = parent.search(record);
  const Regex definition("^class " + std::string(named ? named[1] : "") + "\\b");
  const auto line = std::ranges::find_if(lines, [&](auto one) { return definition.matches(one); });
  return named && line != lines.end() && pattern.matches(recordAround(lines, line - lines.begin()));
}

bool areAllPatterns(const std::string &text, int firstLine, int count) {
  const std::vector<std::string_view> lines = splitLines(text);
  for (int line = firstLine - 1; line < firstLine - 1 + count; ++line)
    if (line < std::ssize(lines) && !trim(lines[line]).empty() &&
        !isPattern(recordAround(lines, line), lines))
      return false;
  return true;
}

} // namespace

bool editsOnlyPatterns(const std::string &before, const std::string &after) {
  const std::string old = withoutComments(before);
  const std::string now = withoutComments(after);
  return std::ranges::all_of(patchBetween(old, now, 0), [&](const Hunk &hunk) {
    return areAllPatterns(old, hunk.oldStart, hunk.oldCount) &&
           areAllPatterns(now, hunk.newStart, hunk.newCount);
  });
}

bool editsOnlyPatterns(const Repository &repository, const FileChange &change) {
  return extension(change.path) == ".td" && change.isEdit() && repository.has(change.before.id) &&
         repository.has(change.after.id) &&
         editsOnlyPatterns(repository.blob(change.before.id), repository.blob(change.after.id));
}

bool usesTable(const LitTest &test, const Trace &trace, const Rules &rules, const std::string &path,
               bool onlyPatterns) {
  if (onlyPatterns && trace.isIdle("SelectionDAGISel") && trace.isIdle("InstructionSelect"))
    return false;
  const std::vector<const Backend *> named = test.backends(rules);
  const bool runsBackend = !trace.isIdle("MCSubtargetInfo");
  const auto callsIntrinsic = [&](auto &prefix) {
    return contains(test.text, "@llvm." + prefix + ".");
  };
  bool isOfBackend = false;
  for (const Backend &backend : rules.backends) {
    if (!contains(path, backend.name))
      continue;
    isOfBackend = true;
    Strings prefixes = backend.arches;
    prefixes.push_back(toLower(backend.name));
    if ((runsBackend && (named.empty() || isIn(&backend, named))) ||
        (!contains(path, "lib/Target/") && std::ranges::any_of(prefixes, callsIntrinsic)))
      return true;
  }
  return !isOfBackend;
}

} // namespace culprit
