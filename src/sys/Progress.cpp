#include "sys/Progress.h"

#include "sys/Files.h"
#include "text/Display.h"

#include <cstdio>
#include <sys/ioctl.h>
#include <sys/timerfd.h>
#include <unistd.h>

namespace culprit {
namespace {

bool isTerminal(int descriptor) {
  return isatty(descriptor) != 0 && environmentValue("TERM") != "dumb";
}

/// A status leaves the cursor at the start of its line, so whatever comes next erases it without
/// knowing that it is there. One call writes it all, which keeps the lines of threads apart.
void writeOverStatus(const std::string &text) {
  std::fputs(((isTerminal(STDERR_FILENO) ? "\x1b[K" : "") + text).c_str(), stderr);
}

/// True once in every 30 seconds. CI systems end a job that stays silent through a long build.
bool isPlainStatusDue() {
  static const int timer = [] {
    constexpr itimerspec period = {.it_interval = {.tv_sec = 30}, .it_value = {.tv_sec = 30}};
    const int created = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    timerfd_settime(created, 0, &period, nullptr);
    return created;
  }();
  std::uint64_t periods = 0;
  return read(timer, &periods, sizeof periods) > 0;
}

} // namespace

size_t terminalWidth(int descriptor) {
  winsize size = {};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool wantsColour(int descriptor) {
  return isTerminal(descriptor) && environmentValue("NO_COLOR").empty();
}

void announce(std::string_view line) { writeOverStatus(printable(line) + "\n"); }

void showStatus(std::string_view line) {
  if (isTerminal(STDERR_FILENO))
    writeOverStatus(shorten(printable(line), terminalWidth(STDERR_FILENO) - 1) + "\r");
  else if (isPlainStatusDue())
    announce(line);
}

void clearStatus() { writeOverStatus(""); }

} // namespace culprit
