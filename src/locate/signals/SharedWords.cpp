// A test and its code are written in the same words. Each word says little, so together they only
// order the files that other signals have found.

#include "locate/signals/Signals.h"

#include <fmt/format.h>

#include <cmath>

namespace culprit {
namespace {

/// Words, and pairs of them with a space between.
struct Wordlist {
  Vocabulary words;
  Vocabulary pairs;

  void add(std::string_view text, double weight) {
    std::string before;
    for (std::string &word : wordsOfName(text)) {
      if (word.size() < 3 || isDigit(word[0]) || word == "llvm" || word == "test")
        word.clear();
      else
        words[word] += weight;
      if (!before.empty() && !word.empty())
        pairs[before.append(" ").append(word)] += weight;
      before = word;
    }
  }
  void addAll(const Vocabulary &names) {
    for (const auto &[name, weight] : heaviestOf(names))
      add(name, weight);
  }
};

Wordlist commentsIn(std::string_view text) {
  constexpr size_t longestRead = 60'000;
  static const Regex directive(R"(^(?:[A-Z][A-Z0-9][\w-]*:|Function Attrs|ModuleID|<label>))");
  Wordlist list;
  for (std::string_view line : splitLines(text.substr(0, longestRead))) {
    line = trimLeft(line);
    if (!line.starts_with(';') && !line.starts_with("//") && !line.starts_with("# "))
      continue;
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(";#/ \t")));
    if (!directive.matches(line))
      list.add(line, 1);
  }
  return list;
}

struct Likeness {
  double score = 0;
  std::vector<std::pair<double, std::string>> shared;
};

/// By file. It is -1 for those that are not compared.
std::vector<int> sizesOfCompared(Mapping &mapping) {
  constexpr size_t mostFiles = 150;
  const SourceIndex &index = *mapping.index;
  if (mapping.compared.empty())
    mapping.compared = mapping.leaders(mostFiles);
  std::vector<int> sizes(index.files().size(), -1);
  for (const Mapping::Leader &leader : mapping.compared)
    sizes[leader.file] = 0;
  for (const SourceIndex::Use &use : index.find(Role::Statement, ""))
    if (sizes[use.file] == 0)
      sizes[use.file] = use.level;
  return sizes;
}

/// A word that many files have, or that names a folder of the file, is no reason to open it.
bool isTelling(std::string_view term, size_t users, std::string_view path, size_t files) {
  return users <= std::max<size_t>(2, files / 10) &&
         !contains(toLower(path), fmt::format("/{}/", term));
}

std::string rootsOf(std::string_view term) {
  std::string roots;
  for (const std::string &word : split(term, " "))
    roots += rootOf(word);
  return roots;
}

/// BM25: a rare word counts more, each further use adds less, and a long file needs more uses.
std::map<size_t, Likeness> likenessTo(const Wordlist &list, Mapping &mapping) {
  constexpr size_t mostWords = 30;
  const SourceIndex &index = *mapping.index;
  const std::vector<int> sizes = sizesOfCompared(mapping);
  const auto worthOf = [&](size_t files) {
    return std::pow(1 - std::log1p(files) / std::log1p(sizes.size()), 2);
  };
  std::map<size_t, Likeness> found;
  for (const auto &[role, terms] :
       {std::pair(Role::Word, &list.words), std::pair(Role::WordPair, &list.pairs)}) {
    for (const auto &[term, count] : heaviestOf(*terms, mostWords)) {
      const double weight = count < 1 ? std::log2(1 + count) : 1 + std::log2(count) / 4;
      const auto &uses = index.find(role, rootsOf(term));
      for (const SourceIndex::Use &use : uses)
        if (sizes[use.file] >= 0) {
          const double score = weight * worthOf(uses.size()) /
                               (1 + std::exp2(sizes[use.file] / 2.0 - use.level - 1.5));
          found[use.file].score += score;
          if (isTelling(term, uses.size(), index.files()[use.file], sizes.size()))
            found[use.file].shared.emplace_back(score, term);
        }
      if (role == Role::Word)
        for (const auto &named = index.filesNamedWith(term); const size_t file : named)
          if (sizes[file] >= 0)
            found[file].score += 0.5 * weight * worthOf(named.size());
    }
  }
  return found;
}

/// Empty unless there are two different ones, since one is shared by chance.
std::string bestTwoOf(std::vector<std::pair<double, std::string>> shared) {
  static const Regex filler(R"(\b(?:the|this|that|and|for|from|with|into|are|not|can|should|)"
                            R"(when|then|has|have|but|make|sure|check)\b)");
  std::erase_if(shared, [](const auto &term) { return filler.matches(term.second); });
  std::ranges::sort(shared, std::greater());
  for (const auto &[score, term] : shared)
    if (const std::string &best = shared[0].second;
        !contains(best, rootOf(term)) && !contains(term, rootOf(best)))
      return fmt::format("'{}' and '{}'", best, term);
  return "";
}

void favourSharing(Mapping &mapping, const Wordlist &list, std::string_view where) {
  auto found = likenessTo(list, mapping);
  double best = 0;
  for (const auto &[file, likeness] : found)
    best = std::max(best, likeness.score);
  for (auto &[file, likeness] : found) {
    const std::string &path = mapping.index->files()[file];
    // Where even the best file shares little, that is chance.
    const double share = likeness.score / (best + 0.15);
    const std::string words =
        share > 0.5 && mapping.isNear(path) ? bestTwoOf(std::move(likeness.shared)) : "";
    mapping.add(path, share,
                words.empty() ? "" : fmt::format("it shares {} with the test's {}", words, where));
  }
}

} // namespace

void favourWordsOfName(Mapping &mapping) {
  Wordlist list;
  list.add(stem(mapping.subject.test.path), 1);
  favourSharing(mapping, list, "name");
}

void favourWordsOfFolder(Mapping &mapping) {
  Wordlist list;
  list.add(baseName(dirName(mapping.subject.test.path)), 1);
  favourSharing(mapping, list, "folder");
}

void favourWordsOfOptions(Mapping &mapping) {
  Wordlist list;
  list.addAll(mapping.names.at(Place::Option));
  list.addAll(mapping.names.at(Place::Feature));
  const auto &commands = mapping.subject.test.commands;
  for (const RunCommand &command : commands)
    for (const char *option : {"mcpu", "mtriple"})
      for (const std::string &value : optionValues(command, option))
        list.add(value, 0.5 / static_cast<double>(commands.size()));
  favourSharing(mapping, list, "options");
}

void favourWordsOfFunctions(Mapping &mapping) {
  Wordlist list;
  for (const std::string &name : mapping.names.own)
    list.add(name, 1);
  favourSharing(mapping, list, "function names");
}

void favourWordsOfComments(Mapping &mapping) {
  favourSharing(mapping, commentsIn(mapping.subject.test.text), "comments");
}

void favourWordsOfNearbyComments(Mapping &mapping) {
  favourSharing(mapping, commentsIn(failingPartOf(mapping.subject)), "comments");
}

void favourWordsOfChecks(Mapping &mapping) {
  Wordlist list;
  list.addAll(mapping.names.at(Place::Check));
  list.addAll(mapping.names.at(Place::Opcode));
  favourSharing(mapping, list, "CHECK lines");
}

void favourWordsOfInput(Mapping &mapping) {
  Vocabulary names;
  addWords(names, mapping.input, 1);
  Wordlist list;
  list.addAll(names);
  favourSharing(mapping, list, "input");
}

void favourWordsOfFailure(Mapping &mapping) {
  if (!mapping.subject.failure)
    return;
  Vocabulary names;
  addWords(names, mapping.subject.failure->expected, 1);
  addWords(names, mapping.subject.failure->actual, 1);
  std::erase_if(names, [&](const auto &name) { return mapping.names.own.contains(name.first); });
  Wordlist list;
  list.addAll(names);
  favourSharing(mapping, list, "failing line");
}

} // namespace culprit
