#include "history/Episode.h"
#include "Testing.h"

using namespace culprit;

namespace {

const Precedes byLetter = [](const std::string &older, const std::string &newer) {
  return !older.empty() && older < newer;
};

/// One build for each character, at revisions "a", "b" and so on. 'x' shows the problem.
Episode episodeIn(std::string_view pattern) {
  std::vector<StoredBuild> builds(pattern.size());
  std::vector<Witness> witnesses;
  for (size_t index = 0; index < pattern.size(); ++index) {
    builds[index].summary.revision = std::string(1, static_cast<char>('a' + index));
    witnesses.push_back({&builds[index], pattern[index] == 'x'});
  }
  return episodeOf(witnesses, byLetter).value_or(Episode());
}

SweptBuilder builderWith(const Strings &settings, const Strings &unmatched = {}) {
  return {.configuration = {.known = true, .kept = settings, .unmatched = unmatched}};
}

} // namespace

TEST_CASE("an episode is the last run of failing builds") {
  const BotHit open = episodeIn(".x..xx").hit;
  CHECK(Strings{open.good, open.bad, open.fixed} == Strings{"d", "e", ""});
  const BotHit over = episodeIn("xx..").hit;
  CHECK(Strings{over.good, over.bad, over.lastBad, over.fixed} == Strings{"", "a", "b", "c"});
  CHECK_FALSE(over.open);
}

TEST_CASE("a revert and a reland are no flake, and three runs of failures are") {
  CHECK_FALSE(episodeIn("..x..x").flaky);
  CHECK(episodeIn("..x..x..x").flaky);
  CHECK(episodeIn("x.x.xxxx").flaky);
  CHECK_FALSE(episodeIn("x.....x.....xxxxx").flaky);
}

TEST_CASE("ranges are intersected, but for one that starts after another has ended") {
  using Range = std::pair<std::string, std::string>;
  CHECK(intersect({{"a", "h"}, {"c", "k"}, {"", "f"}}, byLetter) == Range("c", "f"));
  CHECK(intersect({{"m", "p"}, {"a", "d"}, {"d", "e"}}, byLetter) == Range("a", "d"));
  CHECK(intersect({}, byLetter) == Range());
}

TEST_CASE("red bots share what no green one has, and unknown settings are no difference") {
  const SweptBuilder windows =
      builderWith({"-DBUILD_SHARED_LIBS=True", "-DLLVM_TARGETS_TO_BUILD=X86"}, {"Windows"});
  const SweptBuilder arm = builderWith({"-DBUILD_SHARED_LIBS=ON", "-DLLVM_TARGETS_TO_BUILD=ARM"});
  const SweptBuilder plain = builderWith({});
  const SweptBuilder unknown;
  CHECK(sharedTraits({&windows, &arm}, {&plain}, {"AMDGPU"}) ==
        Strings{"no AMDGPU target", "shared libraries"});
  CHECK(sharedTraits({&windows}, {&arm, &plain}, {"AMDGPU"}) == Strings{"Windows"});
  CHECK(sharedTraits({&arm}, {&unknown}, {"AMDGPU"}).empty());
  CHECK(sharedTraits({&arm}, {}, {"AMDGPU"}).empty());
}
