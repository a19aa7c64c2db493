#pragma once

#include "git/Repository.h"

#include <functional>
#include <map>

namespace culprit {

struct FileContent {
  std::string text;
  unsigned mode = 0100644;

  bool operator==(const FileContent &) const = default;
};

/// One run of changed lines, with the lines around it.
struct Hunk {
  /// "@@ -1,3 +1,4 @@", and the name of the enclosing function where git finds one.
  std::string header;
  /// Each starts with ' ', '-' or '+'.
  Strings lines;
  /// The numbers in the header.
  int oldStart = 0;
  int oldCount = 0;
  int newStart = 0;
  int newCount = 0;
};

/// The changes to one file.
using Patch = std::vector<Hunk>;

/// Files to put in place of a commit's. An empty value removes the file.
using Overlay = std::map<std::string, std::optional<FileContent>>;

/// What reverting `commits` (oldest first) on top of `onto` would change, worked out in memory and
/// through later renames. Files for which `keep` is true stay as they are. Empty on a conflict.
std::optional<Overlay> revertOnto(const Repository &repository, const std::string &onto,
                                  const Strings &commits,
                                  const std::function<bool(const std::string &)> &keep);

/// What cherry-picking `commit` would change. Where it conflicts, the lines of `onto` stay, or
/// with `takesTheirs` the commit's come, and the file is added to `conflicts`.
Overlay pickAroundConflicts(const Repository &repository, const std::string &onto,
                            const std::string &commit, Strings &conflicts,
                            bool takesTheirs = false);

/// Makes the change that `overlay` makes to `from` in `files` too, which stand on `onto`. False on
/// a conflict.
bool carryOnto(const Repository &repository, const std::string &onto, const std::string &from,
               const Overlay &overlay, Overlay &files);

/// Empty for a path that is no file.
std::optional<FileContent> contentAt(const Repository &repository, const std::string &commit,
                                     const std::string &path);

/// Writes a commit on top of `base` to the object store. Equal arguments give the same id.
std::string commitOverlay(const Repository &repository, const std::string &base,
                          const Overlay &overlay, const std::string &message = "Experiment");

std::string writeCommit(const Repository &repository, const std::string &tree,
                        const Strings &parents, const std::string &message);

/// Empty for equal or binary texts.
Patch patchBetween(std::string_view before, std::string_view after, unsigned context);
/// The same in unified format, without file headers.
std::string unifiedDiff(std::string_view before, std::string_view after, unsigned context);
/// What `git apply` takes to put `overlay` on `commit`.
std::string patchText(const Repository &repository, const std::string &commit,
                      const Overlay &overlay);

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
  /// Where this is not 0, the edit only gives the file this mode.
  unsigned mode = 0;

  bool operator==(const LineEdit &) const = default;
};

/// The edits that put `overlay` on `commit`, by file and line.
std::vector<LineEdit> editsOf(const Repository &repository, const std::string &commit,
                              const Overlay &overlay);
/// The files of `commit` after some of those edits, in any order.
Overlay applyEdits(const Repository &repository, const std::string &commit,
                   std::vector<LineEdit> edits);

/// Makes the change that `overlay` makes to `from` on `onto`, even where git sees a conflict only
/// because the lines beside it, or its comments, have changed. Empty where its code has.
std::optional<Overlay> carryClosely(const Repository &repository, const std::string &onto,
                                    const std::string &from, const Overlay &overlay);

/// Where the line starts in the text, or the text's size if it has fewer lines.
size_t offsetOfLine(std::string_view text, int line);

} // namespace culprit
