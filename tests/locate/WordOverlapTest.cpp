#include "Testing.h"
#include "locate/Clues.h"

using namespace culprit;

namespace {

std::vector<double> overlapsOf(std::string_view wanted, const Strings &texts) {
  Stems stems;
  addStems(stems, wanted);
  std::vector<Stems> all(texts.size());
  for (size_t at = 0; at < texts.size(); ++at)
    addStems(all[at], texts[at]);
  return wordOverlaps(stems, all);
}

} // namespace

TEST_CASE("a word of the output is found within a longer name") {
  const auto overlaps =
      overlapsOf("store volatile i32 0", {"+  Inst->setVolatility(true);", "+  Size = 32;", ""});
  CHECK(overlaps[0] > 0.2);
  CHECK(overlaps[1] == 0);
  CHECK(overlaps[2] == 0);
}

TEST_CASE("a word that most patches have counts less than a rare one") {
  const auto overlaps = overlapsOf("call nounwind", {"call", "call", "call", "nounwind"});
  CHECK(overlaps[3] > 2 * overlaps[0]);
}

TEST_CASE("a long patch does not win by having every word") {
  const auto overlaps = overlapsOf(
      "nounwind", {"nounwind", "nounwind readonly inbounds volatile atomic fence", "other"});
  CHECK(overlaps[0] > overlaps[1]);
}
