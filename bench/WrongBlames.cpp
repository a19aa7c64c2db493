// usage: wrong-blames-bench [HISTORIES [FIRST_SEED]]
//
// Drives the real engine, and plain bisection beside it, through generated histories with flaky
// tests, outages, machines that change and several culprits.

#include "bisect/Simulation.h"

#include <fmt/format.h>

using namespace culprit;

namespace {

struct Score {
  int wrong = 0;
  int right = 0;
  size_t runs = 0;
};

void measure(unsigned histories, unsigned firstSeed) {
  Score engine;
  Score plain;
  int withCulprit = 0;
  int claimLess = 0;
  std::map<std::string_view, int> missed;
  for (unsigned seed = firstSeed; seed < firstSeed + histories; ++seed) {
    SimulatedHistory history = SimulatedHistory::generate(seed);
    SimulatedHistory copy = history;
    const Conclusion conclusion = history.solve();
    const bool found = conclusion.result.status == Status::Found;
    if (history.blamesWrongly(conclusion)) {
      ++engine.wrong;
      fmt::print("seed {} blames {}, by {}{}: {}\n", seed, conclusion.result.positions[0],
                 nameOf(conclusion.result.proof.value()),
                 conclusion.result.skippedLateCheck ? " and with a reservation" : "",
                 history.describe());
    } else if (found) {
      ++engine.right;
    } else if (!history.culprits.empty()) {
      ++missed[conclusion.neverPassed ? "never passed" : nameOf(conclusion.result.status)];
    }
    claimLess += found && conclusion.result.skippedLateCheck ? 1 : 0;
    withCulprit += history.culprits.empty() ? 0 : 1;
    if (const size_t named = copy.bisectPlainly(); named != 0)
      ++(isIn(named, history.culprits) ? plain.right : plain.wrong);
    engine.runs += history.runs;
    plain.runs += copy.runs;
  }
  fmt::print("{} simulated histories, {} with a culprit\n", histories, withCulprit);
  for (const auto &[name, score] : {std::pair("culprit", engine), std::pair("git bisect", plain)})
    fmt::print("{:>10}: {} wrong blames, {} right ({:.1f}%), {:.0f} runs of the test on average\n",
               name, score.wrong, score.right, 100.0 * score.right / withCulprit,
               static_cast<double>(score.runs) / histories);
  fmt::print("{} verdicts say that a later commit may share the blame\n", claimLess);
  for (const auto &[status, count] : missed)
    fmt::print("a culprit was missed as {}: {}\n", status, count);
}

} // namespace

int main(int argc, char **argv) {
  try {
    const Strings arguments(argv + 1, argv + argc);
    measure(arguments.empty() ? 100'000 : std::stoul(arguments[0]),
            arguments.size() < 2 ? 0 : std::stoul(arguments[1]));
    return 0;
  } catch (const std::exception &error) {
    std::fprintf(stderr, "wrong-blames-bench: %s\n", error.what());
    return 1;
  }
}
