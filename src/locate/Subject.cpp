#include "locate/Mapper.h"

#include <cmath>

namespace culprit {
namespace {

bool isDirectiveOrProse(std::string_view line) {
  static const Regex comment(R"(^\s*(?:;|//|#|!)+\s*(?:RUN:|NOTE:|REQUIRES:|[A-Z]?[a-z]+ ))");
  return comment.matches(line);
}

/// A test's subject is what it repeats.
void addWholeTest(Vocabulary &words, const std::vector<std::string_view> &lines, double weight) {
  constexpr size_t mostLines = 3000;
  constexpr size_t mostWords = 120;
  std::map<std::string, double> counts;
  for (size_t index = 0; index < lines.size(); index += lines.size() / mostLines + 1) {
    Vocabulary own;
    if (!isDirectiveOrProse(lines[index]))
      addWords(own, lines[index], 1);
    for (const auto &[word, share] : own)
      counts[word] += share;
  }
  std::vector<std::pair<double, std::string>> ranked;
  ranked.reserve(counts.size());
  for (const auto &[word, count] : counts)
    ranked.emplace_back(count, word);
  std::ranges::sort(ranked, std::greater());
  ranked.resize(std::min(ranked.size(), mostWords));
  for (const auto &[count, word] : ranked)
    words[word] = std::max(words[word], weight * std::log1p(count) / std::log1p(ranked[0].first));
}

/// Line numbers mean something only if the tree's test is the one that the bot ran.
size_t failingLineOf(const Failure &failure, const std::vector<std::string_view> &lines) {
  const Strings wanted = split(failure.expected, " \t");
  const auto logged = static_cast<size_t>(failure.line);
  size_t nearest = 0;
  const auto distance = [&](size_t line) {
    return std::max(line, logged) - std::min(line, logged);
  };
  for (size_t line = 1; !wanted.empty() && line <= lines.size(); ++line)
    if (lines[line - 1].ends_with(wanted.back()) && split(lines[line - 1], " \t") == wanted &&
        (nearest == 0 || distance(line) < distance(nearest)))
      nearest = line;
  return nearest;
}

} // namespace

Subject subjectOf(const Failure &failure, const Tree *tree, const Rules &rules) {
  Subject subject = {.failure = failure};
  const std::string path = tree != nullptr ? findTest(*tree, rules, failure.test) : "";
  if (!path.empty())
    subject.test = LitTest::parse(path, tree->read(path).value_or(""));
  else
    subject.test.path = usualPathOf(failure.test, rules);
  // The line that failed says more than the test's others, and is the text that the bot ran.
  if (!failure.command.empty() && failure.runLine > 0)
    subject.test.commands = commandsOf(failure.command);
  for (const RunLine &line : subject.test.runLines)
    if (failure.runLine > line.line)
      for (RunCommand &command : commandsOf(line.text))
        if (isIn("-o", command.arguments) || contains(line.text, "> %t"))
          subject.test.commands.push_back(std::move(command));
  return subject;
}

Vocabulary vocabularyOf(const Subject &subject) {
  constexpr size_t nearby = 8;
  Vocabulary words;
  const auto lines = splitLines(subject.test.text);
  if (!subject.failure) {
    addWholeTest(words, lines, 1);
    return words;
  }
  const Failure &failure = *subject.failure;
  addWholeTest(words, lines, failure.expected.empty() ? 0.6 : 0.25);
  if (const size_t line = failingLineOf(failure, lines))
    for (size_t index = line - std::min(line, nearby);
         index < std::min(lines.size(), line + nearby); ++index)
      if (!isDirectiveOrProse(lines[index]))
        addWords(words, lines[index], 0.5);
  // Other messages are in culprit's words or FileCheck's, not the tool's.
  if (failure.signature.parts().contains("message") || failure.signature.parts().contains("name") ||
      failure.kind == FailureKind::UnitTest)
    addWords(words, failure.message, 1);
  for (const std::string &symbol : failure.symbols)
    addWords(words, symbol.substr(0, symbol.find('(')), 1);
  Vocabulary expected;
  Vocabulary actual;
  addWords(expected, failure.expected, 1);
  addWords(actual, failure.actual, 1);
  // What only one of the two lines has is what changed.
  for (const auto &[one, other] : {std::pair(&expected, &actual), std::pair(&actual, &expected)})
    for (const auto &[word, weight] : *one)
      words[word] = std::max(words[word], weight * (other->contains(word) ? 1 : 1.5));
  return words;
}

} // namespace culprit
