#include "git/WorkingTree.h"

#include "sys/Files.h"

namespace culprit {
namespace {

std::optional<FileContent> contentOnDisk(const fs::path &path) {
  constexpr unsigned link = 0120000;
  constexpr unsigned program = 0100755;
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_symlink(status))
    return FileContent{fs::read_symlink(path), link};
  if (!fs::is_regular_file(status))
    return std::nullopt;
  FileContent content = {readFile(path).value_or("")};
  if ((status.permissions() & fs::perms::owner_exec) != fs::perms::none)
    content.mode = program;
  return content;
}

} // namespace

Overlay uncommittedFiles(const Repository &checkout, const std::string &head) {
  const auto listed = [&](const Strings &arguments) {
    return split(checkout.git(arguments), std::string_view("\0", 1));
  };
  const Strings untracked = listed({"ls-files", "-z", "--others", "--exclude-standard"});
  Strings builds;
  for (const std::string &path : untracked)
    if (baseName(path) == "CMakeCache.txt")
      addOnce(builds, dirName(path));
  Strings paths = listed({"diff-index", "-z", "--name-only", "--ignore-submodules", head});
  std::ranges::copy_if(untracked, std::back_inserter(paths), [&](const std::string &path) {
    // git lists a repository inside this one as a folder.
    return !path.ends_with('/') &&
           std::ranges::none_of(builds, [&](auto &build) { return isUnder(path, build); });
  });
  Overlay files;
  for (const std::string &path : paths)
    if (auto content = contentOnDisk(checkout.root() / path);
        content != contentAt(checkout, head, path))
      files[path] = std::move(content);
  return files;
}

} // namespace culprit
