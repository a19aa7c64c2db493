#include "locate/Mapper.h"

namespace culprit {
namespace {

bool isDirectiveOrProse(std::string_view line) {
  static const Regex comment(R"(^\s*(?:;|//|#|!)+\s*(?:RUN:|NOTE:|REQUIRES:|[A-Z]?[a-z]+ ))");
  return comment.matches(line);
}

void addWholeTest(Vocabulary &words, const TestNames &names, double weight) {
  for (const Place place : {Place::Input, Place::Opcode, Place::Check})
    for (const auto &[name, share] : names.at(place))
      addWords(words, name, weight * share);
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
  const TestNames names = TestNames::of(subject.test);
  if (!subject.failure) {
    Vocabulary words;
    addWholeTest(words, names, 1);
    return words;
  }
  Vocabulary words = vocabularyOfFailure(subject, names);
  addWholeTest(words, names, subject.failure->expected.empty() ? 0.6 : 0.25);
  return words;
}

Vocabulary vocabularyOfFailure(const Subject &subject, const TestNames &names) {
  constexpr size_t nearby = 8;
  Vocabulary words;
  if (!subject.failure)
    return words;
  const Failure &failure = *subject.failure;
  const auto lines = splitLines(subject.test.text);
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
  std::erase_if(words, [&](const auto &entry) { return names.own.contains(entry.first); });
  return words;
}

} // namespace culprit
