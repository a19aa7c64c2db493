#include "git/Patch.h"

#include "git/CommitRange.h"
#include "git/Libgit2.h"

#include <fmt/core.h>

namespace culprit {
namespace {

using MaybeContent = std::optional<FileContent>;

MaybeContent contentOf(const Repository &repository, const TreeEntry &entry) {
  if (entry.id.empty() || entry.isDirectory())
    return std::nullopt;
  return FileContent{repository.blob(entry.id), entry.mode};
}

MaybeContent mergeFile(const FileContent &base, const FileContent &ours,
                       const FileContent &theirs) {
  const auto input = [](const FileContent &content) {
    return git_merge_file_input{GIT_MERGE_FILE_INPUT_VERSION, content.text.data(),
                                content.text.size(), "file", content.mode};
  };
  const git_merge_file_input baseInput = input(base);
  const git_merge_file_input ourInput = input(ours);
  const git_merge_file_input theirInput = input(theirs);
  git_merge_file_result result = {};
  checkGit(git_merge_file(&result, &baseInput, &ourInput, &theirInput, nullptr), "merge a file");
  const Owned<git_merge_file_result> owner(&result, git_merge_file_result_free);
  if (result.automergeable == 0)
    return std::nullopt;
  return FileContent{std::string(result.ptr, result.len), result.mode};
}

std::string currentName(const Repository &repository, const std::string &onto,
                        const std::string &commit, const FileChange &change) {
  if (!change.after.id.empty() && !repository.entry(onto, change.path))
    for (const auto &[from, to] : renamesBetween(repository, commit, onto))
      if (from == change.path)
        return to;
  return change.path;
}

bool undo(const Repository &repository, const FileChange &change, MaybeContent &current) {
  const MaybeContent before = contentOf(repository, change.before);
  const MaybeContent after = contentOf(repository, change.after);
  if (current == after) {
    current = before;
    return true;
  }
  if (!current || !before || !after)
    return current == before;
  current = mergeFile(*after, *current, *before);
  return current.has_value();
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
      const std::string path =
          overlay.contains(change.path) ? change.path : currentName(repository, onto, *id, change);
      if (!overlay.contains(path))
        overlay[path] = contentOf(repository, repository.entry(onto, path).value_or(TreeEntry()));
      if (!undo(repository, change, overlay[path]))
        return std::nullopt;
    }
  }
  return overlay;
}

std::string commitOverlay(const Repository &repository, const std::string &base,
                          const Overlay &overlay) {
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
  return writeCommit(repository, toHex(git_tree_id(tree.get())), {base}, "Experiment");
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
        {std::string(trimRight(std::string_view(hunk->header, hunk->header_len)))});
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

} // namespace culprit
