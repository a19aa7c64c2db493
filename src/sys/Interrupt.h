#pragma once

#include <chrono>
#include <optional>

namespace culprit {

using Clock = std::chrono::steady_clock;

double secondsSince(Clock::time_point start);

/// From now on SIGINT, SIGTERM and SIGHUP ask for an orderly stop instead of ending the process.
void catchInterrupts();
/// Work stops at `deadline` as it would for a signal. An empty value lifts the deadline.
void setDeadline(std::optional<Clock::time_point> deadline);
bool wasSignalled();
bool shouldStop();
/// Throws Interrupted once a stop has been asked for.
void checkInterrupt();
void sleepInterruptibly(double seconds);

/// Lets the tidying up after an interruption run without being interrupted itself.
class InterruptShield {
public:
  InterruptShield();
  ~InterruptShield();
  InterruptShield(const InterruptShield &) = delete;
  InterruptShield &operator=(const InterruptShield &) = delete;
};

} // namespace culprit
