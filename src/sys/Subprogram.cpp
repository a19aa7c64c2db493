#include "sys/Subprogram.h"

#include "sys/Files.h"
#include "sys/Interrupt.h"
#include "text/Json.h"
#include <fmt/format.h>
#include <linux/perf_event.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace culprit {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Resources, cpuSeconds, elapsedSeconds, peakBytes, instructions)

namespace {

/// It counts for the children that start from now on. Negative where there is none.
int openInstructionCounter() {
  perf_event_attr counter = {};
  counter.type = PERF_TYPE_HARDWARE;
  counter.size = sizeof counter;
  counter.config = PERF_COUNT_HW_INSTRUCTIONS;
  counter.disabled = counter.inherit = counter.enable_on_exec = 1;
  counter.exclude_kernel = counter.exclude_hv = 1;
  return static_cast<int>(syscall(SYS_perf_event_open, &counter, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
}

double secondsOf(const timeval &time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

} // namespace

Strings subprogram(std::string name) {
  return {fmt::format("/proc/{}/exe", getpid()), std::string(subprogramOption), std::move(name)};
}

int runInForeground(const Strings &command) {
  constexpr int notFound = 127;
  constexpr int signalBase = 128;
  Strings words = command;
  std::vector<char *> pointers;
  for (std::string &word : words)
    pointers.push_back(word.data());
  pointers.push_back(nullptr);
  pid_t child = 0;
  int status = 0;
  if (posix_spawnp(&child, pointers[0], nullptr, nullptr, pointers.data(), environ) != 0 ||
      waitpid(child, &status, 0) < 0)
    return notFound;
  return WIFSIGNALED(status) ? signalBase + WTERMSIG(status) : WEXITSTATUS(status);
}

int runAndCountResources(const Strings &arguments) {
  const int counter = openInstructionCounter();
  const auto started = Clock::now();
  const int status = runInForeground({arguments.begin() + 1, arguments.end()});
  Resources used = {.elapsedSeconds = secondsSince(started)};
  rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  used.cpuSeconds = secondsOf(usage.ru_utime) + secondsOf(usage.ru_stime);
  used.peakBytes = 1024 * static_cast<double>(usage.ru_maxrss);
  if (std::uint64_t count = 0; counter >= 0 && read(counter, &count, sizeof count) > 0)
    used.instructions = static_cast<double>(count);
  writeFile(arguments.at(0), nlohmann::json(used).dump());
  return status;
}

Resources readResources(const std::string &file) {
  const auto text = readFile(file);
  return text ? nlohmann::json::parse(*text).get<Resources>() : Resources();
}

} // namespace culprit
