#include "git/Repository.h"

#include "git/Libgit2.h"
#include "sys/Process.h"
#include "text/Display.h"
#include "text/Regex.h"

#include <fmt/format.h>

#include <cstring>

namespace culprit {
namespace {

ProcessResult runGit(const fs::path &directory, const Strings &arguments,
                     const std::string &input = "", double timeoutSeconds = 0) {
  Strings line = {requireProgram("git", "git"), "-C", directory, "-c", "core.quotePath=false", "-c",
                  "log.showSignature=false"};
  append(line, arguments);
  return run({.arguments = line,
              .environment = {{"GIT_OPTIONAL_LOCKS", "0"},
                              {"GIT_FLUSH", timeoutSeconds > 0 ? "1" : ""},
                              {"LC_ALL", "C"}},
              .input = input,
              .timeoutSeconds = timeoutSeconds});
}

std::shared_ptr<git_repository> openStore(const fs::path &objects) {
  [[maybe_unused]] static const bool started = [] {
    git_libgit2_init();
    // Hashing every blob again doubles the time to read a tree.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    // A partial clone's trees name blobs that it does not have.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, size_t{1} << 20);
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, ssize_t{32} << 20);
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_SIZE, size_t{16} << 20);
    git_libgit2_opts(GIT_OPT_SET_MWINDOW_MAPPED_LIMIT, size_t{192} << 20);
    return true;
  }();
  git_odb *opened = nullptr;
  checkGit(git_odb_open(&opened, objects.c_str()), "open " + objects.string());
  const Owned<git_odb> database(opened, git_odb_free);
  git_repository *store = nullptr;
  checkGit(git_repository_wrap_odb(&store, database.get()), "open " + objects.string());
  return {store, git_repository_free};
}

TreeEntry describe(const git_tree_entry *entry) {
  return {git_tree_entry_name(entry), toHex(git_tree_entry_id(entry)),
          static_cast<unsigned>(git_tree_entry_filemode(entry))};
}

/// The entries of `tree` that `other` lacks or has differently.
std::vector<TreeEntry> entriesNotIn(const git_tree *tree, const git_tree *other) {
  std::vector<TreeEntry> entries;
  for (size_t index = 0; tree != nullptr && index < git_tree_entrycount(tree); ++index) {
    const git_tree_entry *entry = git_tree_entry_byindex(tree, index);
    const git_tree_entry *twin =
        other != nullptr ? git_tree_entry_byname(other, git_tree_entry_name(entry)) : nullptr;
    if (twin == nullptr || git_oid_equal(git_tree_entry_id(entry), git_tree_entry_id(twin)) == 0 ||
        git_tree_entry_filemode(entry) != git_tree_entry_filemode(twin))
      entries.push_back(describe(entry));
  }
  return entries;
}

} // namespace

std::optional<Repository> Repository::find(const fs::path &directory) {
  if (!findProgram("git"))
    return std::nullopt;
  const ProcessResult result =
      runGit(directory, {"rev-parse", "--path-format=absolute", "--git-common-dir", "--git-path",
                         "objects", "--show-toplevel"});
  // A bare repository prints the first two and then fails.
  const auto lines = splitLines(result.output);
  if (lines.size() < 2)
    return std::nullopt;
  Repository repository;
  repository.common = lines[0];
  repository.top = lines.size() > 2 ? lines[2] : lines[0];
  repository.store = openStore(lines[1]);
  return repository;
}

std::string Repository::refusalOf(const fs::path &directory) {
  // The rest of git's message may be translated.
  static const Regex advice("git config --global --add safe.directory .*");
  const std::string said = findProgram("git") ? runGit(directory, {"rev-parse"}).errors : "";
  const Match match = advice.search(said);
  return match ? fmt::format("git refuses this checkout, because another user owns it; if you "
                             "trust it, run: {}",
                             match[0])
               : "";
}

Repository Repository::open(const fs::path &directory) {
  if (auto repository = find(directory))
    return *repository;
  if (const std::string refusal = refusalOf(directory); !refusal.empty())
    throw Error(refusal);
  throw Error(fmt::format("{} is not in a git checkout ({}); name one with --repo",
                          fs::absolute(directory).lexically_normal().string(),
                          runGit(directory, {"rev-parse"}).complaint()));
}

std::string Repository::promisorRemote() const {
  static const Regex remote(R"((?m)^remote\.(.*)\.promisor true$|^extensions\.partialclone (.*))");
  const std::string settings =
      tryGit({"config", "--get-regexp", "promisor$|^extensions.partialclone$"}).value_or("");
  return std::string(remote.search(settings).firstGroup());
}

std::string Repository::git(const Strings &arguments, const std::string &input) const {
  ProcessResult result = runGit(top, arguments, input);
  if (result.succeeded())
    return std::move(result.output);
  const std::string what = fmt::format("'git {}' failed in {}: {}", shellJoin(arguments),
                                       top.string(), result.complaint());
  if (contains(result.errors, "No space left on device"))
    throw MachineTrouble(what + "; the disk is full, so free some space");
  throw Error(what);
}

std::optional<std::string> Repository::tryGit(const Strings &arguments) const {
  const ProcessResult result = runGit(top, arguments);
  return result.succeeded() ? std::optional<std::string>(trim(result.output)) : std::nullopt;
}

std::string Repository::gitWithin(double seconds, const Strings &arguments) const {
  return runGit(top, arguments, "", seconds).output;
}

std::optional<std::string> Repository::tryResolve(const std::string &revision) const {
  return tryGit({"rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"});
}

std::string Repository::resolve(const std::string &revision, std::string_view role) const {
  if (auto id = tryResolve(revision))
    return *id;
  if (isShallow())
    throw Error(fmt::format("{} '{}' is not in this shallow clone; run 'git fetch --deepen=1000' "
                            "or 'git fetch --unshallow'",
                            role, revision));
  throw Error(fmt::format("{} '{}' is not a commit in {}; check the spelling, or run 'git fetch'",
                          role, revision, top.string()));
}

bool Repository::has(const std::string &object) const {
  git_odb *opened = nullptr;
  checkGit(git_repository_odb(&opened, handle()), "open the object store");
  const Owned<git_odb> database(opened, git_odb_free);
  const git_oid oid = toOid(object);
  return git_odb_exists(database.get(), &oid) != 0;
}

void Repository::ensure(const std::string &object) const {
  // Asking git for it makes a partial clone fetch it.
  if (!has(object) && !tryGit({"cat-file", "-e", object}))
    throw Error(fmt::format("object {} is missing from {}; run 'git fetch{}'", object, top.string(),
                            isShallow() ? " --deepen=1000" : ""));
}

void Repository::prefetch(const Strings &objects) const {
  std::string missing;
  for (const std::string &object : objects)
    if (!object.empty() && !has(object))
      missing += object + "\n";
  if (const std::string remote = missing.empty() ? "" : promisorRemote(); !remote.empty())
    git({"-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags",
         "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none",
         "--stdin", remote},
        missing);
}

GitCommit Repository::commit(const std::string &id) const {
  ensure(id);
  const auto object = lookUp(git_commit_lookup, git_commit_free, handle(), id);
  GitCommit commit = {.id = id,
                      .tree = toHex(git_commit_tree_id(object.get())),
                      .message = git_commit_message(object.get()),
                      .author = git_commit_author(object.get())->name,
                      .time = git_commit_time(object.get())};
  commit.subject = trim(std::string_view(commit.message).substr(0, commit.message.find('\n')));
  for (unsigned index = 0; index < git_commit_parentcount(object.get()); ++index)
    commit.parents.push_back(toHex(git_commit_parent_id(object.get(), index)));
  return commit;
}

std::optional<TreeEntry> Repository::entry(const std::string &commit, std::string_view path) const {
  TreeEntry current = {"", this->commit(commit).tree, GIT_FILEMODE_TREE};
  for (const std::string &name : split(path, "/")) {
    if (!current.isDirectory())
      return std::nullopt;
    ensure(current.id);
    const auto tree = lookUp(git_tree_lookup, git_tree_free, handle(), current.id);
    const git_tree_entry *next = git_tree_entry_byname(tree.get(), name.c_str());
    if (next == nullptr)
      return std::nullopt;
    current = describe(next);
  }
  return current;
}

std::vector<TreeEntry> Repository::list(const std::string &tree) const {
  ensure(tree);
  return entriesNotIn(lookUp(git_tree_lookup, git_tree_free, handle(), tree).get(), nullptr);
}

std::vector<TreeEntry> Repository::list(const std::string &commit, std::string_view path) const {
  const auto found = entry(commit, path);
  return found && found->isDirectory() ? list(found->id) : std::vector<TreeEntry>();
}

std::vector<TreeEntry> Repository::listRecursively(const std::string &tree, size_t enough) const {
  std::vector<TreeEntry> files;
  for (std::vector<TreeEntry> pending = {{"", tree}}; !pending.empty() && files.size() <= enough;) {
    const TreeEntry directory = std::move(pending.back());
    pending.pop_back();
    for (TreeEntry &entry : list(directory.id)) {
      entry.name = joinPath(directory.name, entry.name);
      if (!entry.isSubmodule())
        (entry.isDirectory() ? pending : files).push_back(std::move(entry));
    }
  }
  return files;
}

std::string Repository::blob(const std::string &id) const {
  ensure(id);
  const auto object = lookUp(git_blob_lookup, git_blob_free, handle(), id);
  return {static_cast<const char *>(git_blob_rawcontent(object.get())),
          static_cast<size_t>(git_blob_rawsize(object.get()))};
}

std::optional<std::string> Repository::read(const std::string &commit,
                                            std::string_view path) const {
  const auto found = entry(commit, path);
  if (!found || found->isDirectory() || found->isSubmodule())
    return std::nullopt;
  return blob(found->id);
}

std::vector<FileChange> Repository::changes(const std::string &from, const std::string &to,
                                            size_t enough) const {
  const auto openTree = [this](const std::string &id) {
    if (id.empty())
      return Owned<git_tree>(nullptr, git_tree_free);
    ensure(id);
    return lookUp(git_tree_lookup, git_tree_free, handle(), id);
  };
  // libgit2's tree diff visits every file; this descends only where the two trees differ.
  std::vector<FileChange> files;
  std::vector<FileChange> pending = {
      {"", {"", from.empty() ? "" : commit(from).tree}, {"", commit(to).tree}}};
  while (!pending.empty() && files.size() <= enough) {
    const FileChange directory = std::move(pending.back());
    pending.pop_back();
    const auto before = openTree(directory.before.id);
    const auto after = openTree(directory.after.id);
    std::map<std::pair<std::string, bool>, FileChange> differing;
    for (const TreeEntry &entry : entriesNotIn(before.get(), after.get()))
      differing[{entry.name, entry.isDirectory()}].before = entry;
    for (const TreeEntry &entry : entriesNotIn(after.get(), before.get()))
      differing[{entry.name, entry.isDirectory()}].after = entry;
    for (auto &[key, change] : differing) {
      change.path = joinPath(directory.path, key.first);
      (key.second ? pending : files).push_back(std::move(change));
    }
  }
  std::ranges::sort(files, {}, &FileChange::path);
  return files;
}

} // namespace culprit
