#include "sys/Interrupt.h"
#include "Testing.h"
#include "culprit/support/Error.h"

using namespace culprit;

TEST_CASE("a deadline stops the work, until it is lifted") {
  setDeadline(Clock::now() + std::chrono::hours(1));
  CHECK_FALSE(shouldStop());
  setDeadline(Clock::now() + std::chrono::milliseconds(10));
  CHECK_THROWS_AS(sleepInterruptibly(60), Interrupted);
  CHECK_FALSE(wasSignalled());
  setDeadline(std::nullopt);
  CHECK_FALSE(shouldStop());
}

TEST_CASE("a stop that is asked for behind shields waits for the last of them") {
  {
    const InterruptShield outer;
    {
      const InterruptShield inner;
      setDeadline(Clock::now());
    }
    CHECK_FALSE(shouldStop());
  }
  CHECK(shouldStop());
  setDeadline(std::nullopt);
}
