#include "search/Rounds.h"
#include "Testing.h"
#include "search/World.h"

using namespace culprit;

namespace {

/// Its probes end in a random order.
struct Farm : Pool {
  Farm(World &world, size_t workers) : world(world), workers(workers) {}

  size_t beginRound() override {
    REQUIRE(running.empty());
    ++rounds;
    return workers;
  }

  void start(const State &state) override {
    running.push_back(state);
    REQUIRE(running.size() <= workers);
  }

  void cancel(const State &state) override { cancelled += std::erase(running, state); }

  State next() override {
    State state = running[world.random() % running.size()];
    std::erase(running, state);
    return state;
  }

  Outcome outcomeOf(const State &state) override { return world.run(state).outcome; }

  SearchResult solve() {
    const SearchOptions options = {.first = narrowInRounds(world.candidates, *this)};
    asked = static_cast<int>(options.first.size());
    return search(world.candidates,
                  runSteadily(world, {world.candidates.size() - 1}, Patience::Steady), world,
                  options);
  }

  World &world;
  size_t workers;
  std::vector<State> running;
  int asked = 0;
  int rounds = 0;
  size_t cancelled = 0;
};

} // namespace

TEST_CASE("three workers need at most 4 rounds for 64 commits, whatever the ranking says") {
  size_t cancelled = 0;
  for (unsigned guilty = 0; guilty <= 64; ++guilty) {
    for (const size_t favourite : {1U, 20U, 64U, guilty}) {
      World world(64, guilty);
      world.guilty = guilty;
      world.candidates[favourite].suspicion = 1e4;
      Farm farm(world, 3);
      const SearchResult result = farm.solve();
      CHECK(result.positions == std::vector<size_t>(guilty == 0 ? 0 : 1, guilty));
      CHECK(farm.rounds <= 4);
      CHECK_MESSAGE(world.builds == farm.asked, "the search needed a probe that no round made");
      cancelled += farm.cancelled;
    }
  }
  CHECK(cancelled > 0);
}

TEST_CASE("any number of workers copes with untestable commits") {
  for (size_t workers = 1; workers <= 9; ++workers) {
    World world(20);
    world.guilty = 9;
    std::fill_n(world.untestable.begin() + 8, 3, true);
    CHECK(Farm(world, workers).solve().positions == std::vector<size_t>{8, 9, 10, 11});
  }
}

TEST_CASE("a bad end that passes ends the rounds") {
  World world(64);
  world.rateAfter = 0;
  Farm farm(world, 3);
  CHECK(narrowInRounds(world.candidates, farm).empty());
  CHECK(farm.rounds == 1);
}

TEST_CASE("a likely suspect's revert runs beside the bad end, and settles it in one round") {
  World world(64);
  world.guilty = 20;
  world.candidates[20] = {.suspicion = 100, .revertible = true};
  Farm farm(world, 3);
  CHECK(farm.solve().proof == Proof::Revert);
  CHECK(farm.rounds == 1);
}
