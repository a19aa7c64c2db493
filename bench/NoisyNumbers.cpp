// usage: noisy-numbers-bench RANGES
// Bisects simulated times through the real engine, and counts the wrong blames.

#include "bisect/NumberSimulation.h"

#include <fmt/format.h>

#include <cstdlib>

int main(int argc, char **argv) {
  const culprit::NumberScore score = culprit::simulateNumbers(
      0, argc > 1 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 10000);
  fmt::print(
      "{} ranges, {} wrong blames, all steps found in {} of {} ({:.1f}%), {} runs on average\n",
      score.ranges, score.wrongBlames, score.found, score.withSteps,
      100.0 * score.found / score.withSteps, score.runs / score.ranges);
}
