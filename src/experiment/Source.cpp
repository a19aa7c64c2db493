#include "experiment/Source.h"

#include "locate/Tree.h"

namespace culprit {
namespace {

/// Other tests and documents are where most reverts and picks would conflict. Leaving them alone
/// can only make an edit do less, and so never makes a commit look guilty.
bool isLeftAlone(const std::string &path) { return isDocumentation(path) || isPlainTest(path); }

std::optional<Overlay> pickOnto(const Repository &repository, const std::string &base,
                                const Edit &edit) {
  const auto isUnwanted = [&](const std::string &path) {
    return isLeftAlone(path) || (!edit.paths.empty() && !isIn(path, edit.paths));
  };
  Overlay files;
  for (const std::string &id : edit.commits) {
    Strings conflicts;
    const std::string onto = files.empty() ? base : commitOverlay(repository, base, files);
    for (auto &[path, content] : pickAroundConflicts(repository, onto, id, conflicts))
      if (!isLeftAlone(path))
        files[path] = std::move(content);
    if (!std::ranges::all_of(conflicts, isUnwanted))
      return std::nullopt;
  }
  return files;
}

std::optional<Overlay> changeOf(const Repository &repository, const std::string &base,
                                const Edit &edit) {
  std::optional<Overlay> files = edit.files;
  if (edit.kind == Edit::Kind::Revert)
    files = revertOnto(repository, base, edit.commits, isLeftAlone);
  else if (edit.kind == Edit::Kind::Pick)
    files = pickOnto(repository, base, edit);
  else if (edit.kind == Edit::Kind::Restore)
    for (const std::string &path : edit.paths)
      (*files)[path] = contentAt(repository, edit.commits.at(0), path);
  if (files && !edit.paths.empty())
    std::erase_if(*files, [&](auto &file) { return !isIn(file.first, edit.paths); });
  if (!files || edit.hunks.empty())
    return files;
  const std::vector<LineEdit> all = editsOf(repository, base, *files);
  std::vector<LineEdit> chosen;
  chosen.reserve(edit.hunks.size());
  for (const size_t number : edit.hunks)
    chosen.push_back(all.at(number));
  return applyEdits(repository, base, chosen);
}

} // namespace

Strings Source::reverted() const {
  Strings commits;
  for (const Edit &edit : edits)
    if (edit.kind == Edit::Kind::Revert && edit.hunks.empty())
      append(commits, edit.commits);
  return commits;
}

std::optional<Overlay> filesOf(const Repository &repository, const Source &source) {
  Overlay files;
  for (const Edit &edit : source.edits) {
    const std::string &base = edit.base.empty() ? source.commit : edit.base;
    auto change = changeOf(repository, base, edit);
    if (change && edit.base.empty() &&
        (edit.kind == Edit::Kind::Patch || edit.kind == Edit::Kind::Restore)) {
      change->merge(files);
      files = std::move(*change);
    } else if (!change || !carryOnto(repository, source.commit, base, *change, files)) {
      return std::nullopt;
    }
  }
  return files;
}

} // namespace culprit
