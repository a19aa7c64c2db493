#include "sys/OpenedFiles.h"

#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

namespace culprit {

OpenedFiles::OpenedFiles(const std::vector<fs::path> &files)
    : descriptor(inotify_init1(IN_CLOEXEC)) {
  for (const fs::path &file : files)
    watchesAll &= inotify_add_watch(descriptor, file.c_str(), IN_OPEN) >= 0;
}

OpenedFiles::~OpenedFiles() { close(descriptor); }

bool OpenedFiles::any() const {
  pollfd events = {descriptor, POLLIN, 0};
  return !watchesAll || poll(&events, 1, 0) > 0;
}

} // namespace culprit
