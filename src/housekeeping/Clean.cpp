#include "housekeeping/Housekeeping.h"

#include "build/Workspace.h"
#include "sys/Session.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

using Print = std::function<void(std::string_view)>;

std::vector<fs::path> entriesOf(const fs::path &directory) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(directory, error))
    entries.push_back(entry.path());
  std::ranges::sort(entries);
  return entries;
}

using Locks = std::vector<std::unique_ptr<FileLock>>;

/// False where another culprit is using it.
bool lockWorkspace(const fs::path &home, Locks &locks) {
  bool free = true;
  for (const fs::path &path : entriesOf(home))
    if (path.filename() == "lock" || path.extension() == ".lock")
      free &= locks.emplace_back(std::make_unique<FileLock>(path))->tryAcquire();
  return free;
}

std::uintmax_t sizeOf(const fs::path &path) {
  return fs::is_directory(path) ? diskUsage(path) : fs::file_size(path);
}

/// Removes only what culprit itself names, since --work-dir may be a folder with other things in
/// it.
class Cleaner {
public:
  Cleaner(const CleanOptions &options, const Print &print) : options(options), print(print) {}

  void visit(const fs::path &path, std::string_view what, bool remove) {
    if (!fs::exists(path))
      return;
    const std::uintmax_t size = sizeOf(path);
    if (remove)
      fs::remove_all(path);
    (remove ? freed : kept) += size;
    print(printable(fmt::format("{:>9}  {:<9} {}{}\n", formatSize(size), what, path.string(),
                                remove ? " (removed)" : "")));
  }

  void visitWorkspace(const fs::path &home) {
    Locks locks;
    const bool free = lockWorkspace(home, locks);
    const bool builds = free && (options.builds || options.all);
    if (!free)
      print(printable(fmt::format("{} is in use by another culprit, and stays.\n", home.string())));
    if (builds)
      endLeftovers(home / "session", home);
    visit(home / "src", "checkout", builds);
    for (const fs::path &path : entriesOf(home))
      if (path.filename().string().starts_with("build-"))
        visit(path, "build", builds);
    visit(home / "logs", "logs", free && options.all);
    for (const char *journal : {"journal.jsonl", "remote-journal.jsonl"})
      visit(home / journal, "journal", free && options.all);
  }

  const CleanOptions &options;
  const Print &print;
  std::uintmax_t freed = 0;
  std::uintmax_t kept = 0;
};

} // namespace

void clean(const Context &context, const CleanOptions &options, const Print &print) {
  Cleaner cleaner(options, print);
  if (context.repositoryWasNamed) {
    cleaner.visitWorkspace(
        Workspace::directoryFor(context.workDirectory, context.requireRepository()));
  } else {
    for (const fs::path &home : entriesOf(Workspace::parentIn(context.workDirectory)))
      cleaner.visitWorkspace(home);
    cleaner.visit(context.workDirectory / "toolchain-logs", "logs", options.all);
    cleaner.visit(context.workDirectory / "reproducers-v1", "sources", options.all);
    cleaner.visit(context.workDirectory / "tools-v1", "links", options.all);
    cleaner.visit(context.resultsFolder(), "patches", options.all);
    cleaner.visit(context.historyFile(), "history", /*remove=*/false);
    if (const fs::path unmoved = context.workDirectory / "history.db";
        unmoved != context.historyFile() && !fs::is_symlink(unmoved))
      cleaner.visit(unmoved, "history", /*remove=*/false);
    cleaner.visit(context.indexCache(), "index", options.caches || options.all);
    cleaner.visit(context.workDirectory / "downloads-v1", "downloads",
                  options.caches || options.all);
  }
  if (options.all || options.builds || options.caches)
    print(fmt::format("Freed {}; {} remains.\n", formatSize(cleaner.freed),
                      formatSize(cleaner.kept)));
  else
    print(fmt::format("{} is stored in all. To free it, pass --builds, --caches or --all.\n",
                      formatSize(cleaner.kept)));
}

void trimWorkDirectory(const Context &context, std::uintmax_t mostBytes) {
  Locks locks;
  std::vector<fs::path> items = entriesOf(context.workDirectory / "downloads-v1");
  for (const fs::path &home : entriesOf(Workspace::parentIn(context.workDirectory))) {
    if (!lockWorkspace(home, locks))
      continue;
    std::ranges::move(entriesOf(home / "logs"), std::back_inserter(items));
    std::ranges::copy_if(entriesOf(home), std::back_inserter(items), [](const fs::path &path) {
      return path.filename() == "src" || path.filename().string().starts_with("build-");
    });
  }
  std::ranges::sort(items, std::greater(),
                    [](const fs::path &path) { return fs::last_write_time(path); });
  std::uintmax_t total = 0;
  for (const fs::path &path : items) {
    if (const std::uintmax_t size = sizeOf(path); total + size <= mostBytes)
      total += size;
    else
      fs::remove_all(path);
  }
}

} // namespace culprit
