#include "git/Patch.h"

#include "git/CommitRange.h"
#include "git/Libgit2.h"

#include <fmt/format.h>

namespace culprit {
namespace {

using MaybeContent = std::optional<FileContent>;

MaybeContent contentOf(const Repository &repository, const TreeEntry &entry) {
  if (entry.id.empty() || entry.isDirectory())
    return std::nullopt;
  return FileContent{repository.blob(entry.id), entry.mode};
}

MaybeContent mergeFile(const FileContent &base, const FileContent &ours, const FileContent &theirs,
                       git_merge_file_favor_t favour = GIT_MERGE_FILE_FAVOR_NORMAL) {
  const auto input = [](const FileContent &content) {
    return git_merge_file_input{GIT_MERGE_FILE_INPUT_VERSION, content.text.data(),
                                content.text.size(), "file", content.mode};
  };
  const git_merge_file_input baseInput = input(base);
  const git_merge_file_input ourInput = input(ours);
  const git_merge_file_input theirInput = input(theirs);
  git_merge_file_result result = {};
  git_merge_file_options options;
  git_merge_file_options_init(&options, GIT_MERGE_FILE_OPTIONS_VERSION);
  options.favor = favour;
  checkGit(git_merge_file(&result, &baseInput, &ourInput, &theirInput, &options), "merge a file");
  const Owned<git_merge_file_result> owner(&result, git_merge_file_result_free);
  if (result.automergeable == 0)
    return std::nullopt;
  return FileContent{std::string(result.ptr, result.len), result.mode};
}

/// What `onto` calls the file that `commit` has at `path`.
std::string currentName(const Repository &repository, const std::string &onto,
                        const std::string &commit, const std::string &path) {
  if (repository.entry(commit, path) && !repository.entry(onto, path))
    for (const auto &[from, to] : renamesBetween(repository, commit, onto))
      if (from == path)
        return to;
  return path;
}

/// Changes `current` as `from` was changed into `to`. False on a conflict.
bool carry(const MaybeContent &from, const MaybeContent &to, MaybeContent &current) {
  if (current == from) {
    current = to;
    return true;
  }
  if (!current || !to || !from)
    return current == to;
  current = mergeFile(*from, *current, *to);
  return current.has_value();
}

std::string patchOfText(const std::string &path, const MaybeContent &before,
                        const MaybeContent &after) {
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_SHOW_BINARY;
  const auto bytes = [](auto &side) { return side ? side->text.data() : nullptr; };
  const auto size = [](auto &side) { return side ? side->text.size() : 0; };
  git_patch *made = nullptr;
  checkGit(git_patch_from_buffers(&made, bytes(before), size(before), path.c_str(), bytes(after),
                                  size(after), path.c_str(), &options),
           "compare two texts");
  const Owned<git_patch> patch(made, git_patch_free);
  git_buf buffer = {};
  checkGit(git_patch_to_buf(&buffer, patch.get()), "print a patch");
  const Owned<git_buf> owner(&buffer, git_buf_dispose);
  std::string text(buffer.ptr, buffer.size);
  // libgit2 takes every buffer for a plain file.
  if (const size_t mode = text.find(" 100644\n"); mode < text.find("\n@@"))
    text.replace(mode + 1, 6, fmt::format("{:o}", (before ? before : after)->mode));
  return text;
}

std::string patchOfMode(const std::string &path, const FileContent &before,
                        const FileContent &after) {
  constexpr unsigned symbolicLink = 0120000;
  if (before.mode == symbolicLink || after.mode == symbolicLink)
    return patchOfText(path, before, std::nullopt) + patchOfText(path, std::nullopt, after);
  // Equal texts get no header from libgit2, which knows how to quote the path in it.
  const bool onlyMode = before.text == after.text;
  std::string text =
      patchOfText(path, FileContent{onlyMode ? before.text + "\n" : before.text}, after);
  const size_t header = text.find('\n') + 1;
  if (onlyMode)
    text.resize(header);
  else
    text.erase(text.find(" 100644\n", header), 7);
  return text.insert(header,
                     fmt::format("old mode {:o}\nnew mode {:o}\n", before.mode, after.mode));
}

} // namespace

std::optional<Overlay> revertOnto(const Repository &repository, const std::string &onto,
                                  const Strings &commits,
                                  const std::function<bool(const std::string &)> &keep) {
  Overlay overlay;
  for (auto id = commits.rbegin(); id != commits.rend(); ++id) {
    const Strings parents = repository.commit(*id).parents;
    if (parents.empty())
      return std::nullopt;
    for (const FileChange &change : repository.changes(parents.front(), *id)) {
      if (keep(change.path))
        continue;
      if (change.before.isSubmodule() || change.after.isSubmodule())
        return std::nullopt;
      const std::string path = overlay.contains(change.path)
                                   ? change.path
                                   : currentName(repository, onto, *id, change.path);
      if (!overlay.contains(path))
        overlay[path] = contentAt(repository, onto, path);
      if (!carry(contentOf(repository, change.after), contentOf(repository, change.before),
                 overlay[path]))
        return std::nullopt;
    }
  }
  return overlay;
}

Overlay pickAroundConflicts(const Repository &repository, const std::string &onto,
                            const std::string &commit, Strings &conflicts, bool takesTheirs) {
  const Strings parents = repository.commit(commit).parents;
  const std::string parent = parents.empty() ? "" : parents.front();
  Overlay overlay;
  for (const FileChange &change : repository.changes(parent, commit)) {
    if (change.before.isSubmodule() || change.after.isSubmodule()) {
      addOnce(conflicts, change.path);
      continue;
    }
    const std::string path =
        change.before.id.empty() ? change.path : currentName(repository, onto, parent, change.path);
    const MaybeContent from = contentOf(repository, change.before);
    const MaybeContent to = contentOf(repository, change.after);
    const MaybeContent ours = contentAt(repository, onto, path);
    if (MaybeContent merged = ours; carry(from, to, merged)) {
      overlay[path] = std::move(merged);
      continue;
    }
    addOnce(conflicts, path);
    const auto side = takesTheirs ? GIT_MERGE_FILE_FAVOR_THEIRS : GIT_MERGE_FILE_FAVOR_OURS;
    if (auto merged = from && to && ours ? mergeFile(*from, *ours, *to, side) : std::nullopt)
      overlay[path] = std::move(merged);
    else if (takesTheirs)
      overlay[path] = to;
  }
  return overlay;
}

bool carryOnto(const Repository &repository, const std::string &onto, const std::string &from,
               const Overlay &overlay, Overlay &files) {
  return std::ranges::all_of(overlay, [&](const auto &file) {
    const std::string path =
        files.contains(file.first) ? file.first : currentName(repository, onto, from, file.first);
    if (!files.contains(path))
      files[path] = contentAt(repository, onto, path);
    return carry(contentAt(repository, from, file.first), file.second, files[path]);
  });
}

MaybeContent contentAt(const Repository &repository, const std::string &commit,
                       const std::string &path) {
  const TreeEntry entry = repository.entry(commit, path).value_or(TreeEntry());
  return entry.isSubmodule() ? std::nullopt : contentOf(repository, entry);
}

std::string commitOverlay(const Repository &repository, const std::string &base,
                          const Overlay &overlay, const std::string &message) {
  git_repository *store = repository.handle();
  auto tree = lookUp(git_tree_lookup, git_tree_free, store, repository.commit(base).tree);
  // Removals go first, since a file may take the place of a directory.
  for (const git_tree_update_t action : {GIT_TREE_UPDATE_REMOVE, GIT_TREE_UPDATE_UPSERT}) {
    std::vector<git_tree_update> updates;
    for (const auto &[path, content] : overlay) {
      git_tree_update update = {action, {}, GIT_FILEMODE_BLOB, path.c_str()};
      if (content && action == GIT_TREE_UPDATE_UPSERT) {
        update.filemode = static_cast<git_filemode_t>(content->mode);
        checkGit(git_blob_create_from_buffer(&update.id, store, content->text.data(),
                                             content->text.size()),
                 "store " + path);
        updates.push_back(update);
      } else if (!content && action == GIT_TREE_UPDATE_REMOVE && repository.entry(base, path)) {
        updates.push_back(update);
      }
    }
    git_oid updated = {};
    checkGit(git_tree_create_updated(&updated, store, tree.get(), updates.size(), updates.data()),
             "store a tree");
    tree = lookUp(git_tree_lookup, git_tree_free, store, toHex(&updated));
  }
  return writeCommit(repository, toHex(git_tree_id(tree.get())), {base}, message);
}

std::string writeCommit(const Repository &repository, const std::string &tree,
                        const Strings &parents, const std::string &message) {
  std::string text = "tree " + tree + "\n";
  std::int64_t time = 0;
  for (const std::string &parent : parents) {
    text += "parent " + parent + "\n";
    time = std::max(time, repository.commit(parent).time);
  }
  text += fmt::format("author culprit <> {0} +0000\ncommitter culprit <> {0} +0000\n\n{1}\n", time,
                      message);
  return std::string(trim(repository.git({"hash-object", "-t", "commit", "-w", "--stdin"}, text)));
}

Patch patchBetween(std::string_view before, std::string_view after, unsigned context) {
  [[maybe_unused]] static const int started = git_libgit2_init();
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.context_lines = context;
  const auto onHunk = [](const git_diff_delta *, const git_diff_hunk *hunk, void *patch) {
    static_cast<Patch *>(patch)->push_back(
        {std::string(trimRight(std::string_view(hunk->header, hunk->header_len))),
         {},
         hunk->old_start,
         hunk->old_lines,
         hunk->new_start,
         hunk->new_lines});
    return 0;
  };
  const auto onLine = [](const git_diff_delta *, const git_diff_hunk *, const git_diff_line *line,
                         void *patch) {
    std::string_view content(line->content, line->content_len);
    consumeSuffix(content, "\n");
    if (line->origin == ' ' || line->origin == '+' || line->origin == '-')
      static_cast<Patch *>(patch)->back().lines.push_back(line->origin + std::string(content));
    return 0;
  };
  Patch patch;
  checkGit(git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(),
                            nullptr, &options, nullptr, nullptr, onHunk, onLine, &patch),
           "compare two texts");
  return patch;
}

std::string unifiedDiff(std::string_view before, std::string_view after, unsigned context) {
  std::string text;
  for (const Hunk &hunk : patchBetween(before, after, context))
    text += fmt::format("{}\n{}\n", hunk.header, join(hunk.lines, "\n"));
  return text;
}

std::string patchText(const Repository &repository, const std::string &commit,
                      const Overlay &overlay) {
  std::string text;
  for (const auto &[path, after] : overlay)
    if (const MaybeContent before = contentAt(repository, commit, path); before != after)
      text += before && after && before->mode != after->mode ? patchOfMode(path, *before, *after)
                                                             : patchOfText(path, before, after);
  return text;
}

} // namespace culprit
