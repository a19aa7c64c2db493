#include "check/ChangeWords.h"

#include "git/Patch.h"
#include "locate/Terms.h"

#include <cmath>
#include <unordered_set>

namespace culprit {
namespace {

/// Each word of a name, and each two in a row, so that OpPtrDiff meets ptr_diff and ptrdiff.
std::vector<std::uint64_t> distinctWordsIn(std::string_view text) {
  const std::hash<std::string> hash;
  std::unordered_set<std::string_view> names;
  std::unordered_set<std::uint64_t> words;
  forEachName(text, [&](std::string_view name) { names.insert(name); });
  for (const std::string_view name : names) {
    std::string last;
    for (std::string &word : wordsOfName(name)) {
      word.erase(word.find_last_not_of("0123456789") + 1);
      if (word.empty())
        continue;
      if (word.size() > 2)
        words.insert(hash(word));
      if (!last.empty())
        words.insert(hash(last + word));
      last = std::move(word);
    }
  }
  return {words.begin(), words.end()};
}

} // namespace

void ChangeWords::addEdit(std::string_view before, std::string_view after) {
  constexpr double weightOfContext = 0.5;
  const auto add = [&](std::string_view text, double weight) {
    for (const Word word : distinctWordsIn(text))
      uses[word].inCode = std::max(uses[word].inCode, weight);
  };
  for (const Hunk &hunk : patchBetween(before, after, 3)) {
    add(hunk.header, weightOfContext);
    for (const std::string_view line : hunk.lines)
      add(line.substr(1), line.starts_with(' ') ? weightOfContext : 1);
  }
}

void ChangeWords::addSubject(std::string_view subject) {
  for (const Word word : distinctWordsIn(subject))
    uses[word].inSubject = true;
}

void ChangeWords::addTest(const std::string &path, std::string_view text) {
  constexpr size_t bytesRead = 1 << 16;
  Test test = {path, distinctWordsIn(text.substr(0, bytesRead)), distinctWordsIn(path)};
  test.distinctWords = test.inText.size();
  std::unordered_set<Word> shared;
  for (std::vector<Word> *words : {&test.inText, &test.inPath}) {
    std::erase_if(*words, [&](Word word) { return !uses.contains(word); });
    shared.insert(words->begin(), words->end());
  }
  for (const Word word : shared)
    ++uses[word].tests;
  tests.push_back(std::move(test));
}

Strings ChangeWords::bestTests(size_t most) const {
  constexpr double rareShare = 0.1;
  const auto count = static_cast<double>(tests.size());
  double usualLength = 1;
  for (const Test &test : tests)
    usualLength += static_cast<double>(test.distinctWords) / count;
  std::vector<std::pair<double, const Test *>> scored;
  for (const Test &test : tests) {
    bool hasRareWord = false;
    const auto scoreOf = [&](const std::vector<Word> &words) {
      double score = 0;
      for (const Word word : words) {
        const Use &use = uses.at(word);
        const double share = static_cast<double>(use.tests) / count;
        hasRareWord |= use.tests == 1 || share <= rareShare;
        score -= (use.inCode + (use.inSubject ? 1 : 0)) * std::log(share);
      }
      return score;
    };
    // A long test shares more words by chance.
    const double length = (1 + static_cast<double>(test.distinctWords) / usualLength) / 2;
    const double score = scoreOf(test.inText) / length + scoreOf(test.inPath);
    if (hasRareWord)
      scored.emplace_back(score, &test);
  }
  std::ranges::stable_sort(scored, std::greater(), [](const auto &one) { return one.first; });
  Strings best;
  for (size_t index = 0; index < std::min(scored.size(), most); ++index)
    best.push_back(scored[index].second->path);
  return best;
}

} // namespace culprit
