// Intrinsics, instructions, attributes and strings that the test shares with few source files.

#include "locate/signals/Signals.h"

#include <fmt/core.h>

#include <cmath>

namespace culprit {

void mapVocabulary(Mapping &mapping) {
  struct Overlap {
    double score = 0;
    std::vector<std::pair<double, std::string>> words;
  };
  const SourceIndex &index = *mapping.index;
  std::map<size_t, Overlap> overlaps;
  for (const auto &[word, weight] : vocabularyOf(mapping.subject)) {
    const double rarity = index.rarity(word);
    if (rarity <= 0)
      continue;
    // A compound name is deliberate; a plain word may be in both by chance.
    const bool compound = wordsOfName(word).size() > 1;
    const auto &printers = index.find(Role::Printed, word);
    for (const SourceIndex::Use &use : index.find(Role::Mention, word)) {
      const bool printed =
          std::ranges::find(printers, use.file, &SourceIndex::Use::file) != printers.end();
      const double score = weight * rarity * (compound ? 1 : 0.3) * (printed ? 1.3 : 1) *
                           (1 + 0.15 * std::min(use.level - 1, 3));
      overlaps[use.file].score += score * score;
      overlaps[use.file].words.emplace_back(score, word);
    }
  }
  for (auto &[file, overlap] : overlaps) {
    const std::string &path = index.files()[file];
    if (mapping.isForOtherBackend(path))
      continue;
    std::ranges::sort(overlap.words, std::greater());
    Strings best;
    for (size_t at = 0; at < std::min<size_t>(overlap.words.size(), 2); ++at)
      best.push_back(fmt::format("'{}'", overlap.words[at].second));
    // Summing squares lets one rare name count for more than many common ones.
    const double strength = std::sqrt(overlap.score);
    mapping.add(path, (mapping.subject.failure ? 9 : 7) * strength / (1.5 + strength),
                fmt::format("it has the test's {}", join(best, " and ")));
  }
}

} // namespace culprit
