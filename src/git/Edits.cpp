#include "git/Patch.h"

namespace culprit {
namespace {

/// A hunk that has no lines on one side names the line before it there.
int firstLineOf(int start, int count) { return count == 0 ? start + 1 : start; }

std::string linesOf(std::string_view text, int start, int count) {
  text.remove_prefix(offsetOfLine(text, firstLineOf(start, count)));
  return std::string(text.substr(0, offsetOfLine(text, count + 1)));
}

} // namespace

size_t offsetOfLine(std::string_view text, int line) {
  size_t offset = 0;
  for (; line > 1 && offset < text.size(); --line)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  return offset;
}

std::vector<LineEdit> editsOf(const Repository &repository, const std::string &commit,
                              const Overlay &overlay) {
  std::vector<LineEdit> edits;
  for (const auto &[path, after] : overlay) {
    const auto before = contentAt(repository, commit, path);
    const Patch patch = before && after ? patchBetween(before->text, after->text, 0) : Patch();
    const bool hasLineEdits = before && after && (!patch.empty() || before->text == after->text);
    if (hasLineEdits && before->mode != after->mode)
      edits.push_back({.path = path, .mode = after->mode});
    if (!hasLineEdits && before != after)
      edits.push_back({path, 1, before ? before->text : "", after ? after->text : "", true, after});
    for (const Hunk &hunk : patch)
      edits.push_back({path, firstLineOf(hunk.oldStart, hunk.oldCount),
                       linesOf(before->text, hunk.oldStart, hunk.oldCount),
                       linesOf(after->text, hunk.newStart, hunk.newCount)});
  }
  return edits;
}

Overlay applyEdits(const Repository &repository, const std::string &commit,
                   std::vector<LineEdit> edits) {
  // From the bottom up, so that no edit moves another's lines.
  std::ranges::sort(edits, std::greater(), &LineEdit::line);
  Overlay overlay;
  for (const LineEdit &edit : edits) {
    if (!overlay.contains(edit.path))
      overlay[edit.path] = edit.wholeFile ? edit.content : contentAt(repository, commit, edit.path);
    if (edit.wholeFile)
      continue;
    FileContent &file = overlay[edit.path].value();
    if (edit.mode != 0)
      file.mode = edit.mode;
    file.text.replace(offsetOfLine(file.text, edit.line), edit.removed.size(), edit.added);
  }
  return overlay;
}

} // namespace culprit
