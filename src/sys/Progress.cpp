#include "sys/Progress.h"

#include "sys/Files.h"
#include "sys/Interrupt.h"
#include "text/Display.h"

#include <mutex>
#include <sys/ioctl.h>
#include <unistd.h>

namespace culprit {
namespace {

constexpr double secondsBetweenPlainLines = 30;

std::mutex lock;
bool statusShown = false;
Clock::time_point lastPrinted = Clock::now();

bool isTerminal(int descriptor) {
  return isatty(descriptor) != 0 && environmentValue("TERM") != "dumb";
}

void replaceStatus(const std::string &text) {
  std::fputs(((statusShown ? "\r\x1b[K" : "") + text).c_str(), stderr);
  statusShown = !text.empty() && !text.ends_with('\n');
  lastPrinted = Clock::now();
}

} // namespace

size_t terminalWidth(int descriptor) {
  winsize size = {};
  return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

bool wantsColour(int descriptor) {
  return isTerminal(descriptor) && environmentValue("NO_COLOR").empty();
}

void announce(std::string_view line) {
  const std::scoped_lock guard(lock);
  replaceStatus(printable(line) + "\n");
}

void showStatus(std::string_view line) {
  const std::scoped_lock guard(lock);
  if (isTerminal(STDERR_FILENO))
    replaceStatus(shorten(printable(line), terminalWidth(STDERR_FILENO) - 1));
  else if (secondsSince(lastPrinted) > secondsBetweenPlainLines)
    replaceStatus(printable(line) + "\n");
}

void clearStatus() {
  const std::scoped_lock guard(lock);
  if (statusShown)
    replaceStatus("");
}

} // namespace culprit
