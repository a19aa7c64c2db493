#include "locate/Clues.h"

#include "locate/Terms.h"

#include <cmath>
#include <unordered_map>

namespace culprit {

void addStems(Stems &stems, std::string_view text) {
  constexpr size_t shortest = 3;
  constexpr size_t longest = 6;
  constexpr size_t mostRead = 50'000;
  for (const std::string &word : wordsOfName(text.substr(0, mostRead)))
    if (word.size() >= shortest && isLetter(word[0]))
      stems.insert(word.substr(0, longest));
}

std::vector<double> wordOverlaps(const Stems &wanted, const std::vector<Stems> &texts) {
  std::unordered_map<std::string_view, double> textsWith;
  for (const Stems &text : texts)
    for (const std::string &stem : text)
      ++textsWith[stem];
  const auto all = static_cast<double>(texts.size() + 1);
  std::vector<double> overlaps;
  for (const Stems &text : texts) {
    double shared = 0;
    double whole = 0;
    for (const std::string &stem : text) {
      const double rarity = std::log(all / textsWith[stem]) / std::log(all);
      whole += rarity * rarity;
      shared += wanted.contains(stem) ? rarity * rarity : 0;
    }
    overlaps.push_back(std::sqrt(shared) / (1 + std::sqrt(whole)));
  }
  return overlaps;
}

} // namespace culprit
