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

  void start(size_t position) override {
    running.push_back(position);
    REQUIRE(running.size() <= workers);
  }

  void cancel(size_t position) override { cancelled += std::erase(running, position); }

  size_t next() override {
    const size_t position = running[world.random() % running.size()];
    std::erase(running, position);
    return position;
  }

  Outcome outcomeAt(size_t position) override { return world.run({position}).outcome; }

  SearchResult solve() {
    const SearchOptions options = {.first = narrowInRounds(world.candidates, *this)};
    return search(world.candidates, runEnd(world, world.candidates.size() - 1, options), world,
                  options);
  }

  World &world;
  size_t workers;
  std::vector<size_t> running;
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
      CHECK_MESSAGE(world.builds == 0, "the search needed a probe that no round made");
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
