// A test is often named after a function, as trunc.ll is after visitTrunc, or after a pass's short
// name, as wqm.ll is after "si-wqm".

#include "locate/signals/Signals.h"

#include <fmt/core.h>

#include <cmath>

namespace culprit {
namespace {

/// Runs of up to `longest` neighbouring words, written as one, each with its number of words.
std::map<std::string, size_t> phrasesOf(const Strings &words, size_t longest) {
  std::map<std::string, size_t> phrases;
  for (size_t first = 0; first < words.size(); ++first) {
    std::string phrase;
    for (size_t count = 1; count <= longest && first + count <= words.size(); ++count)
      if (phrase += words[first + count - 1]; phrase.size() > 2)
        phrases[phrase] = count;
  }
  return phrases;
}

/// Without the numbers that tell tests apart, as in "shl64" and "pow-1".
Strings topicWordsOf(std::string_view name) {
  Strings words;
  for (std::string word : wordsOfName(name))
    if (word.erase(word.find_last_not_of("0123456789") + 1); word.size() > 1 && word != "llvm")
      words.push_back(std::move(word));
  return words;
}

void mapNickname(Mapping &mapping, std::string_view name, size_t fewestWords) {
  const Strings words = topicWordsOf(name);
  for (const auto &[phrase, count] : phrasesOf(words, 4))
    if (count >= std::min(fewestWords, words.size()))
      mapping.share(mapping.index->filesWith(Role::Nickname, phrase),
                    5 * std::sqrt(static_cast<double>(count) / static_cast<double>(words.size())),
                    fmt::format("its DEBUG_TYPE is like '{}'", name));
}

void mapFunctions(Mapping &mapping, std::string_view name) {
  // Among the files that something else points to, a word may be rare that is common in the tree.
  constexpr double nearby = 1;
  constexpr double common = 40;
  const SourceIndex &index = *mapping.index;
  const auto isNear = [&](const SourceIndex::Use &use) {
    return mapping.scoreOf(index.files()[use.file]) >= nearby;
  };
  std::map<size_t, std::pair<double, Strings>> matches;
  for (const auto &[phrase, count] : phrasesOf(topicWordsOf(name), 2)) {
    const auto &uses = index.find(Role::Topic, phrase);
    const auto near = static_cast<double>(std::ranges::count_if(uses, isNear));
    for (const SourceIndex::Use &use : uses) {
      const double rivals = isNear(use) ? near : 2 * static_cast<double>(uses.size());
      const double score = (1 - std::log(rivals) / std::log(common)) * (0.7 + 0.15 * use.level);
      if (score > 0) {
        matches[use.file].first += score * score;
        matches[use.file].second.push_back(phrase);
      }
    }
  }
  for (const auto &[file, match] : matches)
    if (const std::string &path = index.files()[file]; !mapping.isForOtherBackend(path))
      mapping.add(path, 4 * std::sqrt(match.first),
                  fmt::format("it has functions named with '{}'", join(match.second, "', '")));
}

} // namespace

void mapTopics(Mapping &mapping) {
  const LitTest &test = mapping.subject.test;
  mapFunctions(mapping, stem(test.path));
  mapNickname(mapping, stem(test.path), 1);
  if (const std::string_view folder = baseName(dirName(test.path));
      mapping.rules.backendNamed(folder) == nullptr)
    mapNickname(mapping, folder, SIZE_MAX);
  // A pass's options start with its name, wherever they are declared.
  Strings options;
  for (const RunCommand &command : test.commands)
    for (const std::string &word : command.arguments)
      if (const std::string option = word.substr(0, word.find('='));
          option.starts_with('-') && std::ranges::count(option, '-') > 3)
        addOnce(options, option);
  for (const std::string &option : options)
    mapNickname(mapping, option, 2);
}

} // namespace culprit
