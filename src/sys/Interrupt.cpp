#include "sys/Interrupt.h"

#include "culprit/support/Error.h"

#include <atomic>
#include <csignal>
#include <thread>

namespace culprit {
namespace {

std::atomic<bool> signalled = false;
std::atomic<int> shields = 0;
std::atomic<Clock::time_point> stopAt = Clock::time_point::max();

} // namespace

double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

void catchInterrupts() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    const auto before = std::signal(number, [](int) { signalled = true; });
    if (number == SIGHUP && before == SIG_IGN) // under nohup
      std::signal(number, SIG_IGN);
  }
  // A closed stderr must not end culprit while its children run on. A handler, unlike SIG_IGN,
  // is not inherited by them.
  std::signal(SIGPIPE, [](int) {});
}

void setDeadline(std::optional<Clock::time_point> deadline) {
  stopAt = deadline.value_or(Clock::time_point::max());
}

bool wasSignalled() { return signalled; }

bool shouldStop() { return shields == 0 && (signalled || Clock::now() >= stopAt.load()); }

InterruptShield::InterruptShield() { ++shields; }

InterruptShield::~InterruptShield() { --shields; }

void checkInterrupt() {
  if (shouldStop())
    throw Interrupted(signalled ? "interrupted" : "the time budget is used up");
}

void sleepInterruptibly(double seconds) {
  for (const auto start = Clock::now(); secondsSince(start) < seconds; checkInterrupt())
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

} // namespace culprit
