#include "ci/LogOrder.h"

#include "text/Regex.h"

#include <fmt/format.h>

namespace culprit {

NamedPlace::NamedPlace(std::string_view name) {
  static const Regex rotated(R"((\.(?:log|txt|out))(?:\.(\d{1,4}))?(?:\.(?:gz|xz|bz2|zst))?$)");
  static const Regex word(R"([0-9A-Za-z]+|[^0-9A-Za-z]+)");
  static const Regex hash(R"(^[0-9a-f]{7,64}$)");
  static const Regex part(R"((\d+)|\D+)");
  constexpr size_t wholeHash = 40;
  rotation = -rotated.search(name).number(2);
  const std::string plain = rotated.replaceAll(name, "\\1");
  for (const Match &each : word.searchAll(plain)) {
    if (hash.matches(each[0]) &&
        (each[0].size() >= wholeHash || !std::ranges::all_of(each[0], isDigit)))
      continue;
    for (const Match &piece : part.searchAll(each[0])) {
      sortable += piece[1].empty() ? "" : fmt::format("{:0>20}", piece[1]);
      shape += piece[1].empty() ? piece[0] : "0";
    }
  }
}

std::map<std::string, size_t> ancestryRanks(const Repository &repository,
                                            const Strings &revisions) {
  static const Regex whole("^[0-9a-f]{40}$");
  std::multimap<std::string, std::string> spellings;
  Strings ids;
  for (const std::string &revision : revisions) {
    const std::string id = revision.empty() || whole.matches(revision)
                               ? revision
                               : repository.tryResolve(revision).value_or("");
    if (!id.empty() && repository.has(id)) {
      spellings.emplace(id, revision);
      ids.push_back(id);
    }
  }
  std::map<std::string, size_t> ranks;
  if (ids.size() < 2)
    return ranks;
  Strings common = {"merge-base", "--octopus"};
  append(common, ids);
  if (const auto base = repository.tryGit(common))
    ids.push_back("^" + *base);
  size_t rank = 0;
  // The common ancestor itself is not listed, and keeps this 0.
  for (const auto &[id, revision] : spellings)
    ranks[revision] = 0;
  for (const std::string &id :
       split(repository.git({"rev-list", "--topo-order", "--reverse", "--stdin"},
                            join(ids, "\n") + "\n"),
             "\n")) {
    ++rank;
    for (auto [one, end] = spellings.equal_range(id); one != end; ++one)
      ranks[one->second] = rank;
  }
  return ranks;
}

} // namespace culprit
