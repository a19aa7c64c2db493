// A test is often named after a function, as trunc.ll is after visitTrunc, or after a pass's short
// name, as wqm.ll is after "si-wqm".

#include "locate/signals/Signals.h"

#include <fmt/format.h>

#include <cmath>

namespace culprit {
namespace {

/// Runs of up to `longest` neighbouring words, written as one, each with its words.
std::map<std::string, Strings> phrasesOf(const Strings &words, size_t longest) {
  std::map<std::string, Strings> phrases;
  for (size_t first = 0; first < words.size(); ++first) {
    Strings run;
    while (run.size() < longest && first + run.size() < words.size()) {
      run.push_back(words[first + run.size()]);
      if (const std::string phrase = join(run, ""); phrase.size() > 2)
        phrases[phrase] = run;
    }
  }
  return phrases;
}

/// One word of a long name, or a pair such as "of select", is in a function's name by chance.
bool isTellingPart(const Strings &run, const Strings &name, const TestNames &names) {
  if (run.size() == 1)
    return name.size() == 1 || names.at(Place::Operation).contains(run[0]);
  return std::ranges::all_of(run, [](const std::string &word) { return word.size() > 3; }) &&
         run.front() != "with" && run.back() != "with";
}

void mapNickname(Mapping &mapping, std::string_view name, size_t fewestWords) {
  const Strings words = topicWordsOf(name);
  for (const auto &[phrase, run] : phrasesOf(words, 4))
    if (const size_t count = run.size(); count >= std::min(fewestWords, words.size()))
      mapping.share(mapping.index->filesWith(Role::Nickname, phrase),
                    5 * std::sqrt(static_cast<double>(count) / static_cast<double>(words.size())),
                    count > 1 || words.size() <= 2
                        ? fmt::format("its DEBUG_TYPE is like '{}'", join(run, "-"))
                        : "");
}

} // namespace

void mapFunctions(Mapping &mapping) {
  const Strings name = topicWordsOf(stem(mapping.subject.test.path));
  // Among the files that something else points to, a word may be rare that is common in the tree.
  constexpr double common = 40;
  const SourceIndex &index = *mapping.index;
  const auto isNear = [&](const SourceIndex::Use &use) {
    return mapping.isNear(index.files()[use.file]);
  };
  std::map<size_t, std::pair<double, Strings>> matches;
  for (const auto &[phrase, run] : phrasesOf(name, 2)) {
    const auto uses = mapping.usesOf(Role::Topic, phrase);
    const auto near = static_cast<double>(std::ranges::count_if(uses, isNear));
    for (const SourceIndex::Use &use : uses) {
      const double rivals = isNear(use) ? near : 2 * static_cast<double>(uses.size());
      const double score = (1 - std::log(rivals) / std::log(common)) * (0.7 + 0.15 * use.level);
      if (score > 0) {
        matches[use.file].first += score * score;
        if ((isNear(use) || uses.size() <= 2) && score > 0.3 &&
            isTellingPart(run, name, mapping.names))
          matches[use.file].second.push_back(join(run, " "));
      }
    }
  }
  for (const auto &[file, match] : matches)
    mapping.add(index.files()[file], 4 * std::sqrt(match.first),
                match.second.empty()
                    ? ""
                    : fmt::format("it has functions for '{}', as in the test's name",
                                  join(match.second, "' and '")));
}

void mapTopicWords(Mapping &mapping) {
  const SourceIndex &index = *mapping.index;
  std::vector<int> sizes(index.files().size());
  for (const SourceIndex::Use &use : index.find(Role::Statement, ""))
    sizes[use.file] = use.level;
  std::map<size_t, double> scores;
  for (const auto &[phrase, run] : phrasesOf(topicWordsOf(stem(mapping.subject.test.path)), 2)) {
    const auto uses =
        run.size() == 1
            ? mapping.usesOf(Role::Word, rootOf(phrase))
            : mapping.usesOf(Role::WordPair, std::string(rootOf(run[0])).append(rootOf(run[1])));
    const double rarity = 1 - std::log1p(uses.size()) / std::log1p(sizes.size());
    // As in BM25, each further use adds less, and a long file needs more of them.
    for (const SourceIndex::Use &use : uses)
      scores[use.file] += rarity / (1 + std::exp2(sizes[use.file] / 2.0 - use.level - 0.5));
  }
  for (const auto &[file, score] : scores)
    if (score > 0.05)
      mapping.add(index.files()[file], 6 * score / (1 + score), "");
}

void mapNicknames(Mapping &mapping) {
  const LitTest &test = mapping.subject.test;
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
