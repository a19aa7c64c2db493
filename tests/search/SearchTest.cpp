#include "Testing.h"
#include "search/World.h"

#include <cmath>

using namespace culprit;

namespace {

using Positions = std::vector<size_t>;

/// Makes one commit the ranking's favourite, by far.
void favour(World &world, size_t position) { world.candidates[position].suspicion = 100; }

void allowReverts(World &world) {
  for (Candidate &candidate : world.candidates)
    candidate.revertible = true;
}

} // namespace

TEST_CASE("every position of every small range is found, with both sides really run") {
  for (size_t commits = 1; commits <= 12; ++commits) {
    for (size_t guilty = 1; guilty <= commits; ++guilty) {
      World world(commits);
      world.guilty = guilty;
      const SearchResult result = world.solve();
      CHECK(result.positions == Positions{guilty});
      CHECK(result.proof == Proof::Boundary);
    }
  }
}

TEST_CASE("a failure at both ends blames nobody") {
  World steady(20);
  CHECK(steady.solve().status == Status::AlreadyFailing);
  World flaky(20);
  flaky.rateAfter = 0.3;
  const SearchResult result = flaky.solve();
  CHECK(result.status == Status::Flaky);
  CHECK(result.positions.empty());
  CHECK(result.failureRate == doctest::Approx(0.3).epsilon(0.15));
}

TEST_CASE("untestable commits around the culprit give every candidate, whatever the ranking says") {
  World world(30);
  world.guilty = 12;
  world.candidates[11].suspicion = 1e6;
  std::fill_n(world.untestable.begin() + 10, 4, true);
  const SearchResult result = world.solve();
  CHECK(result.status == Status::Ambiguous);
  CHECK(result.positions == Positions{10, 11, 12, 13, 14});
}

TEST_CASE("a commit that adds a failing test is proved by that") {
  World world(9);
  world.guilty = world.testAddedAt = 4;
  const SearchResult result = world.solve();
  CHECK(result.positions == Positions{4});
  CHECK(result.proof == Proof::Added);
}

TEST_CASE("after a revert and a reland, the reland is guilty") {
  World world(40);
  world.guilty = 5;
  world.fixedFrom = world.candidates[5].revertedAt = 30;
  world.fixedUntil = 32;
  favour(world, 5);
  CHECK(world.solve().positions == Positions{32});
}

TEST_CASE("a fix that no message declares is found by its lines, or by the failure's details") {
  for (size_t fix = 6; fix < 39; ++fix) {
    for (const bool byLines : {true, false}) {
      World world(40);
      world.guilty = 5;
      world.fixedFrom = fix;
      world.fixedUntil = fix + 1;
      world.rewriters = byLines ? Positions{39, fix} : Positions();
      world.detailsChangeAt = byLines ? 0 : fix + 1;
      favour(world, 5);
      CHECK(world.solve().positions == Positions{fix + 1});
    }
  }
}

TEST_CASE("a later change to the same lines, or to the output, does not clear a commit") {
  World world(40);
  world.guilty = 5;
  world.rewriters = {30, 12};
  world.detailsChangeAt = 30;
  CHECK(world.solve().positions == Positions{5});
}

TEST_CASE("a later change to the same lines that cannot be tested leaves the blame open") {
  World world(40);
  world.guilty = 5;
  world.rewriters = {12};
  world.untestable[12] = true;
  const SearchResult result = world.solve();
  CHECK(result.status == Status::Ambiguous);
  CHECK(result.positions == Positions{5, 13});
}

TEST_CASE("runs that contradict the build graph win") {
  World world(16);
  world.guilty = 7;
  world.candidates[6].inert = world.candidates[7].inert = world.candidates[8].inert = true;
  CHECK(world.solve().positions == Positions{7});
}

TEST_CASE("a good ranking needs one build after the bad end") {
  for (size_t guilty = 1; guilty <= 60; ++guilty) {
    World world(64);
    world.guilty = guilty;
    allowReverts(world);
    favour(world, guilty);
    CHECK(world.solve().proof == Proof::Revert);
    CHECK(world.builds == 2);
  }
}

TEST_CASE(
    "where reading was sure of an innocent commit, the next to try is one that the test runs") {
  for (size_t guilty = 2; guilty < 40; ++guilty) {
    World world(40);
    world.guilty = guilty;
    world.checkoutCost = 0.2;
    allowReverts(world);
    world.candidates[1].suspicion = 1e4;
    world.candidates[1].reach = world.candidates[guilty].reach = 1;
    CHECK(world.solve().positions == Positions{guilty});
    CHECK(world.builds <= 4);
  }
}

TEST_CASE("a misleading ranking costs at most twice a plain bisection") {
  for (const auto &[checkoutCost, traced] :
       {std::pair(0.0, 0.0), {0.05, 0}, {1, 0}, {0, 1}, {0.05, 1}, {1, 1}}) {
    for (size_t guilty = 1; guilty <= 64; ++guilty) {
      World misled(64);
      misled.guilty = guilty;
      misled.checkoutCost = checkoutCost;
      allowReverts(misled);
      World plain = misled;
      plain.finished({64}, 64);
      plain.finished({0}, 64);
      plain.bisectPlainly();
      for (size_t position = 1; position <= 64; ++position) {
        Candidate &one = misled.candidates[position];
        one.suspicion = position == guilty ? 1e-9 : std::pow(0.7, (position * 7) % 64);
        one.reach = one.suspicion > 0.1 ? traced : 0;
      }
      CHECK(misled.solve().positions == Positions{guilty});
      CHECK(misled.spent <= 2 * plain.spent);
    }
  }
}
