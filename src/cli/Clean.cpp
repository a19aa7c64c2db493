#include "cli/Options.h"

#include "build/Workspace.h"
#include "sys/Session.h"
#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::vector<fs::path> entriesOf(const fs::path &directory) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (const auto &entry : fs::directory_iterator(directory, error))
    entries.push_back(entry.path());
  std::ranges::sort(entries);
  return entries;
}

/// Removes only what culprit itself names, since --work-dir may be a folder with other things in
/// it.
class Cleaner {
public:
  explicit Cleaner(const Options &options) : options(options) {}

  void visit(const fs::path &path, std::string_view what, bool remove) {
    if (!fs::exists(path))
      return;
    const std::uintmax_t size = fs::is_directory(path) ? diskUsage(path) : fs::file_size(path);
    if (remove)
      fs::remove_all(path);
    (remove ? freed : kept) += size;
    print(printable(fmt::format("{:>9}  {:<9} {}{}\n", formatSize(size), what, path.string(),
                                remove ? " (removed)" : "")));
  }

  void visitWorkspace(const fs::path &home) {
    std::vector<std::unique_ptr<FileLock>> locks;
    bool free = true;
    for (const fs::path &path : entriesOf(home))
      if (path.filename() == "lock" || path.extension() == ".lock")
        free &= locks.emplace_back(std::make_unique<FileLock>(path))->tryAcquire();
    const bool builds = free && (options.cleanBuilds || options.cleanAll);
    if (!free)
      print(printable(fmt::format("{} is in use by another culprit, and stays.\n", home.string())));
    if (builds)
      endLeftovers(home / "session", home);
    visit(home / "src", "checkout", builds);
    for (const fs::path &path : entriesOf(home))
      if (path.filename().string().starts_with("build-"))
        visit(path, "build", builds);
    visit(home / "logs", "logs", free && options.cleanAll);
    for (const char *journal : {"journal.jsonl", "remote-journal.jsonl"})
      visit(home / journal, "journal", free && options.cleanAll);
  }

  const Options &options;
  std::uintmax_t freed = 0;
  std::uintmax_t kept = 0;
};

} // namespace

int runClean(const Context &context) {
  const Options &options = context.options;
  Cleaner cleaner(options);
  if (!options.repository.empty()) {
    cleaner.visitWorkspace(
        Workspace::directoryFor(context.workDirectory, context.requireRepository()));
  } else {
    for (const fs::path &home : entriesOf(Workspace::parentIn(context.workDirectory)))
      cleaner.visitWorkspace(home);
    cleaner.visit(context.workDirectory / "toolchain-logs", "logs", options.cleanAll);
    cleaner.visit(context.historyFile(), "history", /*remove=*/false);
    cleaner.visit(context.indexCache(), "index", options.cleanCaches || options.cleanAll);
    cleaner.visit(context.workDirectory / "downloads-v1", "downloads",
                  options.cleanCaches || options.cleanAll);
  }
  if (options.cleanAll || options.cleanBuilds || options.cleanCaches)
    print(fmt::format("Freed {}; {} remains.\n", formatSize(cleaner.freed),
                      formatSize(cleaner.kept)));
  else
    print(fmt::format("{} in all. --builds, --caches or --all frees it.\n",
                      formatSize(cleaner.kept)));
  return exitStatus::answered;
}

} // namespace culprit
