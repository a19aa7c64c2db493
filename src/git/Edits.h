#pragma once

#include "git/Patch.h"

namespace culprit {

/// A hunk without context, which can be applied with or without the others of its file.
struct LineEdit {
  std::string path;
  /// The first line that it replaces, or before which it inserts.
  int line = 1;
  /// Whole lines, with their ends.
  std::string removed;
  std::string added;
  /// A file that comes, goes or is binary has a single edit, which gives it this content.
  bool wholeFile = false;
  std::optional<FileContent> content;

  bool operator==(const LineEdit &) const = default;
};

/// The edits that put `overlay` on `commit`, by file and line.
std::vector<LineEdit> editsOf(const Repository &repository, const std::string &commit,
                              const Overlay &overlay);
/// The files of `commit` after some of those edits, in any order.
Overlay applyEdits(const Repository &repository, const std::string &commit,
                   std::vector<LineEdit> edits);

/// Where the line starts in the text, or the text's size if it has fewer lines.
size_t offsetOfLine(std::string_view text, int line);

} // namespace culprit
