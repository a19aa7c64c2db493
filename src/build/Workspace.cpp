#include "build/Workspace.h"

#include "culprit/support/Error.h"
#include "sys/Progress.h"
#include "sys/Session.h"

#include <fmt/format.h>

namespace culprit {
namespace {

Repository openOwnRepository(const fs::path &source, const Repository &user) {
  const fs::path git = source / ".git";
  // A killed git leaves its locks behind, and the workspace's lock says that none is running.
  for (const char *name : {"index.lock", "HEAD.lock", "config.lock", "config.worktree.lock",
                           "shallow.lock", "info/sparse-checkout.lock"})
    fs::remove(git / name);
  // No template, so none of the user's hooks.
  user.git({"init", "--quiet", "--template=", source});
  // The user's own alternates may be relative, which libgit2 follows only one level deep.
  static const Regex alternate("(?m)^alternate: (.*)$");
  const std::string counts = user.git({"count-objects", "-v"});
  Strings stores = {user.commonDirectory() / "objects"};
  for (const Match &match : alternate.searchAll(counts))
    stores.emplace_back(match[1]);
  writeFile(git / "objects/info/alternates", join(stores, "\n") + "\n");
  if (const auto shallow = readFile(user.commonDirectory() / "shallow"))
    writeFile(git / "shallow", *shallow);
  else
    fs::remove(git / "shallow");

  Repository own = Repository::open(source);
  std::vector<std::pair<std::string, std::string>> settings = {
      {"core.hooksPath", "/dev/null"}, {"core.autocrlf", "false"},
      {"core.fsmonitor", "false"},     {"gc.auto", "0"},
      {"maintenance.auto", "false"},   {"submodule.recurse", "false"}};
  if (const std::string remote = user.promisorRemote(); !remote.empty())
    settings.insert(settings.end(),
                    {{"remote.origin.url", user.tryGit({"remote", "get-url", remote}).value_or("")},
                     {"remote.origin.promisor", "true"},
                     {"remote.origin.partialclonefilter", "blob:none"}});
  for (const auto &[name, value] : settings)
    own.git({"config", name, value});
  return own;
}

} // namespace

fs::path Workspace::parentIn(const fs::path &workDirectory) {
  return fs::weakly_canonical(fs::absolute(workDirectory)) / "workspaces-v1";
}

fs::path Workspace::directoryFor(const fs::path &workDirectory, const Repository &user) {
  const fs::path &common = user.commonDirectory();
  const std::string name = (common.filename() == ".git" ? common.parent_path() : common).filename();
  // lit does not quote the paths that it substitutes.
  static const Regex awkward(R"([^\w.-])");
  return parentIn(workDirectory) /
         fmt::format("{}-{}", awkward.replaceAll(name, "_"), digest({common}).substr(0, 8));
}

Workspace::Workspace(const fs::path &workDirectory, const Repository &user,
                     const std::string &folder)
    : user(user), root(folder.empty() ? directoryFor(workDirectory, user)
                                      : directoryFor(workDirectory, user) / "build-named" / folder),
      lock(root / "lock") {
  lock.acquire(root);
  endLeftovers(sessionFile(), root);
  setWritable(true);
  own = openOwnRepository(source(), user);
}

void Workspace::setWritable(bool writable) const {
  // It outlives a killed culprit, whose successor could not check anything out otherwise.
  const fs::path marker = root / "build-read-only";
  if (writable != fs::exists(marker))
    return;
  writeFile(marker, "");
  run({.arguments = {"find", source(), "-name", ".git", "-prune", "-o", "!", "-type", "l", "-exec",
                     "chmod", writable ? "u+w" : "a-w", "{}", "+"}});
  if (writable)
    fs::remove(marker);
}

void Workspace::checkOut(const std::string &commit, const Strings &folders) {
  setWritable(true);
  // Its HEAD may be a commit that the user's repository has since pruned.
  if (const auto head = own.tryGit({"rev-parse", "--verify", "--quiet", "HEAD"});
      head && !own.has(*head)) {
    writeFile(source() / ".git/HEAD", "ref: refs/heads/none\n");
    fs::remove(source() / ".git/index");
  }
  select(folders);
  own.git({"clean", "-ffdxq"});
  const Strings command = {"checkout", "--quiet", "--force", "--detach", commit};
  // git may report a file that it could not write, and still succeed.
  const auto unwritten = [&] { return own.git({"ls-files", "--deleted"}); };
  if (own.tryGit(command) && unwritten().empty())
    return;
  if (folders.empty() && own.promisorRemote().empty())
    leaveOutMissingFiles(commit);
  own.git(command);
  if (const std::string names = unwritten(); !names.empty())
    throw MachineTrouble(fmt::format("git could not check out {}; the disk may be full, or the "
                                     "repository may lack that file",
                                     splitLines(names)[0]));
}

bool Workspace::omitsFiles() const {
  return sparseFolders && !isIn("/*", *sparseFolders) &&
         contains("\n" + own.git({"ls-files", "-t"}), "\nS ");
}

void Workspace::select(const Strings &folders) {
  if (!sparseFolders)
    sparseFolders = split(own.tryGit({"sparse-checkout", "list"}).value_or(""), "\n");
  if (isIn("/*", *sparseFolders) || (sparseFolders->empty() && fs::exists(source() / ".git/index")))
    return; // everything is checked out already
  // Folders are only ever added: taking one away would cost a rebuild when it comes back.
  const size_t known = sparseFolders->size();
  for (const std::string &folder : folders)
    if (std::ranges::none_of(*sparseFolders, [&](auto &kept) { return isUnder(folder, kept); }))
      sparseFolders->push_back(folder);
  if (folders.empty() && known > 0) {
    sparseFolders = {"/*"};
    own.git({"sparse-checkout", "set", "--no-cone", "/*"});
  } else if (sparseFolders->size() > known) {
    own.git({"sparse-checkout", "set", "--cone", "--skip-checks", "--stdin"},
            join(*sparseFolders, "\n") + "\n");
  }
}

/// Some mirrors lack their largest files, which a build rarely needs.
void Workspace::leaveOutMissingFiles(const std::string &commit) {
  static const Regex special(R"([\\*?\[ ])");
  Strings patterns = sparseFolders.value_or(Strings());
  if (patterns.empty())
    patterns = {"/*"};
  for (const TreeEntry &file : own.listRecursively(own.commit(commit).tree)) {
    if (!own.has(file.id)) {
      announce(fmt::format("the repository lacks {}, so it is not checked out", file.name));
      addOnce(patterns, "!/" + special.replaceAll(file.name, "\\\\\\0"));
    }
  }
  own.git({"sparse-checkout", "set", "--no-cone", "--stdin"}, join(patterns, "\n") + "\n");
  sparseFolders = patterns;
}

} // namespace culprit
