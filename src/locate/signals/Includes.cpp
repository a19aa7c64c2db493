// A pass leaves much of its work to the analyses and utilities whose headers it includes.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

#include <cmath>

namespace culprit {
namespace {

/// The header that `user` includes by this spelling, and the file that implements it.
Strings filesOfHeader(const SourceIndex &index, std::string_view header, std::string_view user) {
  const Strings words = wordsOfName(stem(header));
  const std::string_view folder = baseName(dirName(contains(header, "/") ? header : user));
  Strings files;
  if (!words.empty() && stem(header) != stem(user))
    for (const size_t file : index.filesNamedWith(words.back()))
      if (const std::string &path = index.files()[file];
          stem(path) == stem(header) && baseName(dirName(path)) == folder)
        files.push_back(path);
  return files;
}

} // namespace

void mapIncludes(Mapping &mapping) {
  static const Regex include(R"re(#include "([^"]+)")re");
  constexpr size_t longestHead = 12'000;
  const SourceIndex &index = *mapping.index;
  const auto leaders = mapping.leaders(mapping.subject.test.path.empty() ? 0 : 10);
  const auto oddsOf = [&](const Mapping::Leader &leader) {
    return std::exp(0.4 * (leader.score - leaders[0].score));
  };
  double allOdds = 0;
  for (const Mapping::Leader &leader : leaders)
    allOdds += oddsOf(leader);
  const double common = std::max(8.0, static_cast<double>(index.files().size()) / 3);
  for (const Mapping::Leader &leader : leaders) {
    const double chance = oddsOf(leader) / allOdds;
    if (chance < 0.2)
      break;
    const std::string &user = index.files()[leader.file];
    const std::string why =
        mapping.isNamed(user) ? fmt::format("{} uses it", baseName(user)) : std::string();
    const std::string head = mapping.textOf(user).substr(0, longestHead);
    for (const Match &header : include.searchAll(head)) {
      const double rarity =
          1 - std::log1p(index.find(Role::Includes, stem(header[1])).size()) / std::log(common);
      Strings paths = filesOfHeader(index, header[1], user);
      std::erase_if(paths,
                    [&](const std::string &path) { return mapping.isForOtherBackend(path); });
      for (const std::string &path : paths)
        mapping.add(path, 7 * std::sqrt(chance) * rarity * (path.ends_with(".h") ? 0.6 : 1),
                    rarity > 0.2 ? why : "");
    }
  }
}

} // namespace culprit
