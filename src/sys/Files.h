#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace culprit {

namespace fs = std::filesystem;

/// Empty where the file cannot be read.
std::optional<std::string> readFile(const fs::path &path);
/// Replaces the file by rename, so a reader sees the old text or the new. Creates its folder.
void writeFile(const fs::path &path, std::string_view text);
/// Appends and waits until the text is on disk. Creates the file and its folder.
void appendDurably(const fs::path &path, std::string_view text);
void makeDirectories(const fs::path &path);
std::uintmax_t diskUsage(const fs::path &path);

/// The variable's value, or "" where it is not set.
std::string environmentValue(const char *name);
/// `$XDG_CACHE_HOME/culprit` or `~/.cache/culprit`.
fs::path defaultWorkDirectory();
/// `$XDG_DATA_HOME/culprit` or `~/.local/share/culprit`.
fs::path defaultDataDirectory();
/// Waits until the file, or the folder's list of names, is on disk.
void flushToDisk(const fs::path &path);

/// An exclusive lock that the kernel releases when this process ends, however it ends.
class FileLock {
public:
  explicit FileLock(const fs::path &path);
  ~FileLock();
  FileLock(const FileLock &) = delete;
  FileLock &operator=(const FileLock &) = delete;

  /// False where another process holds it.
  bool tryAcquire() const;
  /// Tells the user if that means waiting for `what`.
  void acquire(const fs::path &what) const;

private:
  int descriptor;
};

class TemporaryDirectory {
public:
  TemporaryDirectory();
  ~TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory &) = delete;
  TemporaryDirectory &operator=(const TemporaryDirectory &) = delete;

  const fs::path &path() const { return root; }

private:
  fs::path root;
};

} // namespace culprit
