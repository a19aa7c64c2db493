// The checks of later commits, in a range where most of them are dear to build.

#include "Testing.h"
#include "search/World.h"

using namespace culprit;

namespace {

/// Every commit may matter, and every third changes a popular header. The ranking favours 10.
struct BusyWorld : World {
  BusyWorld() : World(40) {
    guilty = 10;
    for (Candidate &candidate : candidates)
      candidate = {.suspicion = 0.001, .revertible = true};
    candidates[guilty].suspicion = 1;
  }

  static double secondsOf(size_t position) { return position % 3 == 0 ? 200 : 5; }

  Observation run(const State &state) override {
    const auto has = [&](size_t one) {
      return one <= state.position && !isIn(one, state.reverted);
    };
    const bool isMended = mend != 0 && has(mend) && !has(partner);
    const bool isAlone = mend == 0 && partner != 0 && !has(partner);
    return isMended || isAlone ? Observation{Outcome::Good} : World::run(state);
  }

  double cost(const State &state) override {
    double seconds = 1;
    for (size_t position = 1; position < candidates.size(); ++position)
      seconds +=
          position > state.position || isIn(position, state.reverted) ? secondsOf(position) : 0;
    return seconds;
  }

  bool canRevert(size_t /*position*/) override { return true; }
  bool mayMatter(size_t /*position*/) override { return true; }
  std::vector<size_t> rewritersOf(size_t position) override {
    return position == mend ? std::vector{partner} : std::vector<size_t>();
  }

  /// A later commit without which the test passes: by itself, or because `mend` is then in force.
  size_t partner = 0;
  size_t mend = 0;
};

} // namespace

TEST_CASE("where the later commits cannot all be checked, they get one cheap build") {
  BusyWorld world;
  const SearchResult result = world.solve();
  CHECK(result.positions == std::vector<size_t>{10});
  CHECK(result.skippedLateCheck);
  CHECK(world.builds == 3);
  CHECK(world.spent < BusyWorld::secondsOf(3));
}

TEST_CASE("that build finds a later commit that is needed too, or that takes a mend away") {
  for (const size_t mend : {0, 17}) {
    BusyWorld world;
    world.partner = 29;
    world.mend = mend;
    world.candidates[17].suspicion = world.candidates[29].suspicion = 0.01;
    const SearchResult result = world.solve();
    CHECK(result.positions == std::vector<size_t>{29});
    CHECK(result.with == 10);
  }
}
