#include "search/Control.h"
#include "Testing.h"

using namespace culprit;

namespace {

/// `fails` is told the side and how many runs came before. The runs that `failsOtherwise` picks
/// give no answer. Returns the order of the runs.
std::string runToEnd(Control &control, const std::function<bool(bool, size_t)> &fails,
                     const std::function<bool(bool, size_t)> &failsOtherwise = nullptr) {
  std::string order;
  for (auto sides = control.nextRuns(); !sides.empty(); sides = control.nextRuns()) {
    for (const bool failingSide : sides) {
      const Outcome answer = fails(failingSide, order.size()) ? Outcome::Bad : Outcome::Good;
      const bool answers = !failsOtherwise || !failsOtherwise(failingSide, order.size());
      control.add(failingSide, {answers ? answer : Outcome::Untestable});
      order += failingSide ? 'F' : 'P';
    }
  }
  return order;
}

} // namespace

TEST_CASE("a control starts with the passing side, and runs the two in turns") {
  Control control(1, /*deterministic=*/false, /*hasPassingSide=*/true);
  CHECK(runToEnd(control, [](bool failingSide, size_t) { return failingSide; }) == "PFFPFPPF");
  CHECK(control.holds());
}

TEST_CASE("a test that fails by a counter, of any short period, passes no control") {
  for (const double difference : {1.0, 0.5, 0.1}) {
    for (size_t period = 1; period <= 5; ++period) {
      for (unsigned pattern = 0; pattern < 1U << period; ++pattern) {
        Control control(difference, /*deterministic=*/false, /*hasPassingSide=*/true);
        runToEnd(control, [&](bool, size_t run) { return (pattern >> run % period) % 2 == 1; });
        INFO("period ", period, ", pattern ", pattern);
        CHECK_FALSE(control.holds());
      }
    }
  }
}

TEST_CASE("a commit that makes a test flaky passes the control, after more runs") {
  Control control(0.2, /*deterministic=*/false, /*hasPassingSide=*/true);
  const std::string order =
      runToEnd(control, [](bool failingSide, size_t run) { return failingSide && run % 5 == 0; });
  CHECK(control.holds());
  CHECK(order.size() > 50);
}

TEST_CASE(
    "a test that now and then fails in another way passes the control only if the sides differ") {
  for (size_t period = 2; period <= 5; ++period) {
    for (size_t phase = 0; phase < period; ++phase) {
      const auto holds = [&](const std::function<bool(bool, size_t)> &fails) {
        Control control(1, /*deterministic=*/false, /*hasPassingSide=*/true);
        runToEnd(control, fails, [&](bool, size_t run) { return run % period == phase; });
        return control.holds();
      };
      INFO("period ", period, ", phase ", phase);
      CHECK(holds([](bool failingSide, size_t) { return failingSide; }));
      for (unsigned pattern = 0; pattern < 1U << period; ++pattern)
        CHECK_FALSE(holds([&](bool, size_t run) { return (pattern >> run % period) % 2 == 1; }));
    }
  }
}

TEST_CASE("a control soon gives up on a side that always fails in another way") {
  for (const bool mute : {false, true}) {
    Control control(1, /*deterministic=*/false, /*hasPassingSide=*/true);
    const std::string order = runToEnd(
        control, [](bool failingSide, size_t) { return failingSide; },
        [&](bool failingSide, size_t) { return failingSide == mute; });
    CHECK_FALSE(control.holds());
    CHECK(order.size() <= 12);
  }
}
