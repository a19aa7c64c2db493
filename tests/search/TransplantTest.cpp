#include "search/Transplant.h"
#include "Testing.h"

#include <numeric>
#include <random>

using namespace culprit;

TEST_CASE("the cheap suspects are added first, and nothing that cannot matter") {
  std::vector<Transplant> transplants = {{1, {1}}, {0, {2}}, {5, {}}, {0.1, {1, 3}}};
  for (size_t object = 0; object < 30; ++object)
    transplants[2].objects.push_back(10 + object);
  CHECK(roundsOfTransplants(transplants, 600) == std::vector<Subset>{{0, 3}, {0, 2, 3}});
  CHECK(roundsOfTransplants(transplants, 20).empty());
}

TEST_CASE("an unlikely commit waits for all the likely ones, however cheap it is") {
  std::vector<Transplant> transplants = {{1, {1}}, {0.1, {2}, false}, {1, {}}};
  for (size_t object = 0; object < 30; ++object)
    transplants[2].objects.push_back(10 + object);
  CHECK(roundsOfTransplants(transplants, 600) == std::vector<Subset>{{0}, {0, 2}, {0, 1, 2}});
}

TEST_CASE("a dear suspect is tried before another dear commit is added") {
  std::vector<Transplant> transplants = {{1, {1}}, {5, {}}, {1, {}}};
  for (size_t object = 0; object < 60; ++object) {
    transplants[1].objects.push_back(100 + object);
    transplants[2].objects.push_back(200 + object);
  }
  CHECK(roundsOfTransplants(transplants, 600) == std::vector<Subset>{{0}, {0, 1}, {0, 1, 2}});
}

TEST_CASE("all rounds together compile at most a third of what the bad end would") {
  for (unsigned seed = 0; seed < 50; ++seed) {
    std::mt19937 random(seed);
    const size_t catchUp = 32 + random() % 2000;
    std::vector<Transplant> transplants(40);
    for (Transplant &transplant : transplants) {
      transplant.suspicion = static_cast<double>(random() % 4);
      transplant.isLikely = random() % 3 != 0;
      for (size_t left = 1 + random() % (1 + random() % 60); left > 0; --left)
        transplant.objects.push_back(random() % catchUp);
    }
    size_t total = 0;
    Subset before;
    for (const Subset &round : roundsOfTransplants(transplants, catchUp)) {
      REQUIRE(std::ranges::includes(round, before));
      Subset added;
      std::ranges::set_difference(round, before, std::inserter(added, added.end()));
      total += objectsOf(transplants, added);
      before = round;
    }
    CHECK(total <= catchUp / 3);
  }
}

TEST_CASE("a later commit is too dear only for the objects that it adds to a long build") {
  std::vector<size_t> many(40);
  std::iota(many.begin(), many.end(), 0);
  const std::vector<Transplant> transplants = {{1, many}};
  CHECK(isTooDearForCheck(transplants, {}, many, 600));
  CHECK_FALSE(isTooDearForCheck(transplants, {0}, many, 600));
  CHECK_FALSE(isTooDearForCheck(transplants, {}, {1, 2}, 600));
  CHECK_FALSE(isTooDearForCheck(transplants, {}, many, 100));
}
