#include "bisect/NumberSimulation.h"

#include "Testing.h"

TEST_CASE("simulation: a noisy time blames nobody wrongly, and its steps are found") {
  const culprit::NumberScore score = culprit::simulateNumbers(0, 150);
  CHECK(score.wrongBlames == 0);
  CHECK(score.withSteps > 80);
  CHECK(score.found >= 0.95 * score.withSteps);
}
