#include "sys/Files.h"

#include "culprit/support/Error.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/raw_ostream.h>

#include <cerrno>
#include <cstring>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace culprit {
namespace {

[[noreturn]] void failToWrite(const fs::path &path, int code) {
  const std::string what = fmt::format("cannot write {}: {}", path.string(), std::strerror(code));
  if (code == ENOSPC || code == EDQUOT)
    throw MachineTrouble(what + "; free some space ('culprit clean' shows what is stored)");
  throw Error(what + "; choose a folder that you can write to");
}

/// Writes all of `text` and closes the descriptor. Returns errno, or 0.
int writeAndClose(int descriptor, std::string_view text, bool durable) {
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/false, /*unbuffered=*/true);
  stream << text;
  int code = stream.error().value();
  stream.clear_error(); // or its destructor ends the program
  if (code == 0 && durable && fdatasync(descriptor) != 0 && errno != EINVAL)
    code = errno;
  close(descriptor);
  return code;
}

int openForWriting(const fs::path &path, int flags) {
  makeDirectories(path.parent_path());
  const int descriptor = open(path.c_str(), flags | O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0)
    failToWrite(path, errno);
  return descriptor;
}

} // namespace

std::optional<std::string> readFile(const fs::path &path) {
  // As a stream, because pipes and the files of /proc do not know their size.
  const auto buffer = llvm::MemoryBuffer::getFileAsStream(path.string());
  return buffer ? std::optional((*buffer)->getBuffer().str()) : std::nullopt;
}

// llvm::writeToOutput would replace our signal handlers with its own.
void writeFile(const fs::path &path, std::string_view text) {
  const fs::path draft = fmt::format("{}.{}.tmp", path.string(), gettid());
  int code = writeAndClose(openForWriting(draft, O_TRUNC), text, /*durable=*/false);
  if (code == 0 && rename(draft.c_str(), path.c_str()) != 0)
    code = errno;
  if (code != 0) {
    unlink(draft.c_str());
    failToWrite(path, code);
  }
}

void appendDurably(const fs::path &path, std::string_view text) {
  if (const int code = writeAndClose(openForWriting(path, O_APPEND), text, /*durable=*/true))
    failToWrite(path, code);
}

void makeDirectories(const fs::path &path) {
  std::error_code error;
  if (!path.empty())
    fs::create_directories(path, error);
  if (error)
    failToWrite(path, error.value());
}

std::uintmax_t diskUsage(const fs::path &path) {
  constexpr std::uintmax_t blockSize = 512;
  std::uintmax_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(path, error), end; !error && entry != end;
       entry.increment(error)) {
    struct stat status = {};
    if (lstat(entry->path().c_str(), &status) == 0)
      total += status.st_blocks * blockSize;
  }
  return total;
}

std::string environmentValue(const char *name) {
  return llvm::sys::Process::GetEnv(name).value_or("");
}

// llvm::sys::path::cache_directory takes an empty XDG_CACHE_HOME for the current folder.
fs::path defaultWorkDirectory() {
  if (const fs::path cache = environmentValue("XDG_CACHE_HOME"); cache.is_absolute())
    return cache / "culprit";
  if (const fs::path home = environmentValue("HOME"); !home.empty())
    return home / ".cache" / "culprit";
  return fs::temp_directory_path() / fmt::format("culprit-{}", getuid());
}

fs::path defaultDataDirectory() {
  if (const fs::path data = environmentValue("XDG_DATA_HOME"); data.is_absolute())
    return data / "culprit";
  if (llvm::SmallString<0> home; llvm::sys::path::home_directory(home) && !home.empty())
    return fs::path(home.c_str()) / ".local" / "share" / "culprit";
  return defaultWorkDirectory();
}

void flushToDisk(const fs::path &path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (const int code = descriptor < 0 ? errno : writeAndClose(descriptor, "", /*durable=*/true))
    failToWrite(path, code);
}

FileLock::FileLock(const fs::path &path) : descriptor(openForWriting(path, 0)) {}

FileLock::~FileLock() { close(descriptor); }

bool FileLock::tryAcquire() const { return flock(descriptor, LOCK_EX | LOCK_NB) == 0; }

void FileLock::acquire(const fs::path &what) const {
  if (tryAcquire())
    return;
  announce(fmt::format("waiting for another culprit process, which is using {}", what.string()));
  while (!tryAcquire())
    sleepInterruptibly(0.2);
}

TemporaryDirectory::TemporaryDirectory() {
  std::string name = (fs::temp_directory_path() / "culprit-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr)
    failToWrite(name, errno);
  root = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  fs::remove_all(root, ignored);
}

} // namespace culprit
