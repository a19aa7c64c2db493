#include "git/Patch.h"

#include "text/Regex.h"

namespace culprit {
namespace {

/// Where a line's start is after `later`. Inside one of its hunks, that is the hunk's start, or
/// with `toEnd` its end.
int lineAfter(const Patch &later, int line, bool toEnd) {
  int shift = 0;
  for (const Hunk &hunk : later) {
    const int start = hunk.oldCount == 0 ? hunk.oldStart + 1 : hunk.oldStart;
    const int end = start + hunk.oldCount;
    if (line < start || (line == start && (toEnd || end > start)))
      break;
    if (line < end)
      return start + shift + (toEnd ? hunk.newCount : 0);
    shift += hunk.newCount - hunk.oldCount;
  }
  return line + shift;
}

std::string withoutOuterComments(std::string_view lines) {
  static const Regex outer(R"(^(?:\s*//.*)*\s*|(?:\s*//.*)*\s*$)");
  return outer.replaceAll(lines, "");
}

bool carryEdit(const LineEdit &edit, const Patch &later, std::string &text) {
  const int lines = static_cast<int>(splitLines(edit.removed).size());
  const size_t start = offsetOfLine(text, lineAfter(later, edit.line, /*toEnd=*/false));
  const size_t end =
      lines == 0 ? start : offsetOfLine(text, lineAfter(later, edit.line + lines, /*toEnd=*/true));
  const std::string present = text.substr(start, end - start);
  if (present == edit.removed) {
    text.replace(start, present.size(), edit.added);
    return true;
  }
  const std::string removed = withoutOuterComments(edit.removed);
  const std::string added = withoutOuterComments(edit.added);
  if (removed == added)
    return true;
  const size_t at = present.find(removed);
  if (removed.empty() || at == std::string::npos || at != present.rfind(removed))
    return false;
  text.replace(start + at, removed.size(), added);
  return true;
}

} // namespace

std::optional<Overlay> carryClosely(const Repository &repository, const std::string &onto,
                                    const std::string &from, const Overlay &overlay) {
  Overlay files;
  for (const auto &[path, wanted] : overlay) {
    if (Overlay merged; carryOnto(repository, onto, from, {{path, wanted}}, merged)) {
      files.merge(merged);
      continue;
    }
    const auto before = contentAt(repository, from, path);
    auto file = contentAt(repository, onto, path);
    if (!before || !file)
      return std::nullopt;
    const Patch later = patchBetween(before->text, file->text, 0);
    const std::vector<LineEdit> edits = editsOf(repository, from, {{path, wanted}});
    // From the bottom up, so that no edit moves another's lines.
    for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
      if (edit->wholeFile || !carryEdit(*edit, later, file->text))
        return std::nullopt;
      if (edit->mode != 0)
        file->mode = edit->mode;
    }
    files[path] = std::move(file);
  }
  return files;
}

} // namespace culprit
