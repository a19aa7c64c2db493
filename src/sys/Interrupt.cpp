#include "sys/Interrupt.h"

#include "culprit/support/Error.h"

#include <atomic>
#include <csignal>
#include <sys/time.h>
#include <thread>

namespace culprit {
namespace {

constexpr unsigned signalled = 1;
constexpr unsigned pastDeadline = 2;
/// Each shield adds this, so that a signal which comes meanwhile is kept for afterwards.
constexpr unsigned oneShield = 4;

/// The program's only mutable global: a signal handler can reach nothing else.
std::atomic<unsigned> stopFlag = 0;

void setAlarm(std::chrono::microseconds delay) {
  const itimerval timer = {.it_value = {delay.count() / 1'000'000, delay.count() % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

} // namespace

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void catchInterrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(number, [](int) { stopFlag |= signalled; });
    if (number == SIGHUP && before == SIG_IGN) // under nohup
      std::signal(number, SIG_IGN);
  }
  // A closed stderr must not end culprit while its children run on. A handler, unlike SIG_IGN,
  // is not inherited by them.
  std::signal(SIGPIPE, [](int) {});
}

void setDeadline(std::optional<Clock::time_point> deadline) {
  setAlarm({});
  stopFlag &= ~pastDeadline;
  if (!deadline)
    return;
  std::signal(SIGALRM, [](int) { stopFlag |= pastDeadline; });
  const auto left = std::chrono::ceil<std::chrono::microseconds>(*deadline - Clock::now());
  if (left.count() > 0)
    setAlarm(left);
  else
    stopFlag |= pastDeadline;
}

bool wasSignalled() { return (stopFlag & signalled) != 0; }

bool shouldStop() {
  const unsigned flag = stopFlag;
  return flag != 0 && flag < oneShield;
}

InterruptShield::InterruptShield() { stopFlag += oneShield; }

InterruptShield::~InterruptShield() { stopFlag -= oneShield; }

void checkInterrupt() {
  if (shouldStop())
    throw Interrupted(wasSignalled() ? "the run was interrupted" : "the time budget is used up");
}

void sleepInterruptibly(double seconds) {
  for (const auto start = Clock::now(); secondsSince(start) < seconds; checkInterrupt())
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

} // namespace culprit
