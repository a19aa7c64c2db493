#include "git/WorkingTree.h"

#include "culprit/support/Error.h"
#include "sys/Process.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr std::string_view endOfPath("\0", 1);

/// A copy of the checkout's index, with an object store of its own. git stages files there just as
/// it would for a commit.
class ScratchIndex {
public:
  explicit ScratchIndex(const Repository &checkout)
      : root(checkout.root()), objects(pathOf(checkout, "objects")) {
    makeDirectories(scratch.path() / "objects");
    writeFile(scratch.path() / "objects/info/alternates", objects.string() + "\n");
    if (const fs::path index = pathOf(checkout, "index"); fs::exists(index)) {
      // By this time git tells which files may have changed without their own time showing it.
      const auto written = fs::last_write_time(index);
      fs::copy_file(index, scratch.path() / "index");
      fs::last_write_time(scratch.path() / "index", written);
    }
  }

  std::string git(const Strings &arguments, const std::string &input = "") const {
    Strings line = {"git", "-C", root, "-c", "lfs.storage=" + (scratch.path() / "lfs").string()};
    // These would write to the repository, run its hooks, or hide or refuse a file.
    for (const char *setting : {"core.splitIndex=false", "core.hooksPath=/dev/null",
                                "core.fsmonitor=", "core.safecrlf=false", "core.ignoreStat=false",
                                "core.sparseCheckout=false", "index.sparse=false"})
      append(line, {"-c", setting});
    append(line, arguments);
    ProcessResult result =
        run({.arguments = line,
             .environment = {{"GIT_INDEX_FILE", scratch.path() / "index"},
                             {"GIT_OBJECT_DIRECTORY", scratch.path() / "objects"},
                             {"GIT_OPTIONAL_LOCKS", "0"},
                             {"LC_ALL", "C"}},
             .input = input});
    if (!result.succeeded())
      throw Error(
          fmt::format("git cannot read the uncommitted files of {}: {}; check that 'git add "
                      "--all --dry-run' works there",
                      root.string(), result.complaint()));
    return std::move(result.output);
  }

  Strings list(const Strings &arguments) const { return split(git(arguments), endOfPath); }

  void update(const Strings &options, const Strings &paths) const {
    Strings arguments = {"update-index"};
    append(arguments, options);
    append(arguments, {"-z", "--stdin"});
    if (!paths.empty())
      git(arguments, join(paths, endOfPath).append(endOfPath));
  }

private:
  static fs::path pathOf(const Repository &checkout, const char *name) {
    return trim(checkout.git({"rev-parse", "--path-format=absolute", "--git-path", name}));
  }

  TemporaryDirectory scratch;
  fs::path root;
  fs::path objects;
};

/// False for a path that leads through a symbolic link, which git does not follow.
bool isFileOnDisk(const fs::path &path) {
  const fs::file_status status = fs::symlink_status(path);
  return (fs::is_regular_file(status) || fs::is_symlink(status)) &&
         fs::canonical(path.parent_path()) == path.parent_path();
}

/// The user's build sees an edit that git was told to overlook. But a file that a sparse checkout
/// lacks has not been removed.
void stopOverlooking(const ScratchIndex &index, const fs::path &root) {
  Strings assumed;
  Strings skipped;
  for (const std::string &entry : index.list({"ls-files", "-z", "-v"})) {
    const std::string path = entry.substr(2);
    if (entry[0] == 'h' || entry[0] == 's')
      assumed.push_back(path);
    if ((entry[0] == 'S' || entry[0] == 's') && isFileOnDisk(root / path))
      skipped.push_back(path);
  }
  index.update({"--no-assume-unchanged"}, assumed);
  index.update({"--no-skip-worktree"}, skipped);
}

Overlay stagedFiles(const ScratchIndex &index, const std::string &head) {
  constexpr int octal = 8;
  const Strings changes =
      index.list({"diff-index", "--cached", "-z", "--no-renames", "--ignore-submodules", head});
  Overlay files;
  Strings paths;
  std::string blobs;
  // Each change is ":MODE MODE ID ID STATUS", and then its path.
  for (size_t at = 0; at + 1 < changes.size(); at += 2) {
    const Strings fields = split(changes[at], " ");
    auto &content = files[changes[at + 1]];
    if (fields.at(4) == "D")
      continue;
    content = FileContent{"", static_cast<unsigned>(std::stoul(fields[1], nullptr, octal))};
    paths.push_back(changes[at + 1]);
    blobs += fields[3] + "\n";
  }
  const std::string output = index.git({"cat-file", "--batch=%(objectsize)"}, blobs);
  std::string_view rest = output;
  for (const std::string &path : paths) {
    const auto size = static_cast<size_t>(toNumber(rest));
    rest = rest.substr(rest.find('\n') + 1);
    files[path].value().text = rest.substr(0, size);
    rest = rest.substr(size + 1);
  }
  return files;
}

} // namespace

Overlay uncommittedFiles(const Repository &checkout, const std::string &head) {
  const ScratchIndex index(checkout);
  stopOverlooking(index, checkout.root());
  index.git({"add", "--update"});
  Strings added = withoutBuildProducts(
      checkout, head, index.list({"ls-files", "-z", "--others", "--exclude-standard"}));
  // After `git rm --cached`, a file is still there, even if it is ignored.
  append(added,
         index.list({"diff-index", "--cached", "-z", "--name-only", "--diff-filter=D", head}));
  // git lists a repository inside this one as a folder.
  std::erase_if(added,
                [&](const std::string &path) { return !isFileOnDisk(checkout.root() / path); });
  index.update({"--add", "--replace"}, added);
  return stagedFiles(index, head);
}

} // namespace culprit
