#include "search/Control.h"
#include "Testing.h"

using namespace culprit;

namespace {

/// `fails` is told the side and how many runs came before. Returns the order of the runs.
std::string runToEnd(Control &control, const std::function<bool(bool, size_t)> &fails) {
  std::string order;
  for (auto sides = control.nextRuns(); !sides.empty(); sides = control.nextRuns()) {
    for (const bool failingSide : sides) {
      control.add(failingSide, {fails(failingSide, order.size()) ? Outcome::Bad : Outcome::Good});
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
