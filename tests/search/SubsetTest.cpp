#include "search/Subset.h"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

using namespace culprit;

namespace {

TEST_CASE("the likeliest member takes one trial, and any of 64 at most seven") {
  for (size_t guilty = 0; guilty < 64; ++guilty) {
    for (const double suspicion : {1.0, 500.0}) {
      std::vector<Member> members;
      while (members.size() < 64)
        members.push_back({members.size() == guilty ? suspicion : 1, members.size() / 4});
      int trials = 0;
      const Subset found = fewestThatSuffice(members, [&](const Subset &subset) {
        ++trials;
        return subset.contains(guilty) ? std::optional(subset) : std::nullopt;
      });
      CHECK(found == Subset{guilty});
      CHECK(trials <= (suspicion > 1 ? 2 : 7));
    }
  }
}

TEST_CASE("the needed members are found among pairs that can be tried only together") {
  for (unsigned seed = 0; seed < 500; ++seed) {
    std::mt19937 random(seed);
    std::vector<Member> members(4 + random() % 20);
    for (Member &member : members)
      member = {1.0 + static_cast<double>(random() % 9), random() % 5};
    Subset needed;
    for (size_t count = 1 + random() % 3; count > 0; --count)
      needed.insert(random() % members.size());
    // Members 0 and 1 are the pair. For odd seeds, nothing says which one is missing.
    const Subset found = fewestThatSuffice(members, [&](Subset subset) -> std::optional<Subset> {
      if (subset.contains(0) != subset.contains(1)) {
        if (seed % 2 == 1)
          return std::nullopt;
        subset.insert({0, 1});
      }
      return std::ranges::includes(subset, needed) ? std::optional(subset) : std::nullopt;
    });
    INFO("seed ", seed);
    CHECK(std::ranges::includes(found, needed));
    if (needed.contains(0) || needed.contains(1))
      needed.insert({0, 1});
    if (seed % 2 == 0 || needed.size() == 1)
      CHECK(found == needed);
  }
}

} // namespace
