#include "locate/Mapper.h"

#include "log/Paths.h"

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

/// By any of its names, in any case: "PowerPC", "PPC", "amdgcn" or "RISC-V".
const Backend *backendCalled(std::string_view name, const Rules &rules) {
  const std::string wanted = toLower(replaceAll(name, "-", ""));
  for (const Backend &backend : rules.backends)
    if (toLower(backend.name) == wanted || isIn(wanted, backend.arches) ||
        std::ranges::any_of(backend.words, [&](auto &word) { return toLower(word) == wanted; }))
      return &backend;
  return nullptr;
}

} // namespace

std::string failingPartOf(const Subject &subject) {
  const auto lines = splitLines(subject.test.text);
  const size_t line = subject.failure ? failingLineOf(*subject.failure, lines) : 0;
  if (line == 0)
    return "";
  const std::string_view type = extension(subject.test.path);
  const size_t farthest = type == ".ll" || type == ".mir" ? lines.size() : 6;
  const auto endsFunction = [&](size_t index) {
    return lines[index].starts_with('}') || lines[index].starts_with("...");
  };
  size_t first = line - 1;
  while (first > 0 && line - first < farthest && !endsFunction(first - 1))
    --first;
  std::string part;
  for (size_t index = first; index < std::min(lines.size(), line + farthest); ++index) {
    part.append(lines[index]).append("\n");
    if (endsFunction(index))
      break;
  }
  return part;
}

TestNames namesOf(const Subject &subject) {
  constexpr double shareOfPart = 0.5;
  TestNames names = TestNames::of(subject.test);
  for (const auto &[place, words] : TestNames::of({.path = subject.test.path,
                                                   .text = failingPartOf(subject),
                                                   .commands = subject.test.commands})
                                        .byPlace) {
    if (words.empty() || place == Place::Option || place == Place::Feature)
      continue;
    Vocabulary &all = names.byPlace[place];
    for (auto &[name, weight] : all)
      weight *= 1 - shareOfPart;
    for (const auto &[name, weight] : words)
      if (!names.own.contains(name))
        all[name] += shareOfPart * weight;
  }
  return names;
}

std::string inputOf(const Subject &subject) {
  constexpr size_t longest = 6000;
  const std::string part = failingPartOf(subject);
  std::string input;
  for (const std::string_view line : splitLines(part.empty() ? subject.test.text : part))
    if (const std::string_view code = trim(line);
        input.size() < longest && !code.empty() && !contains(";#/", code.substr(0, 1)))
      input.append(" ").append(code.substr(0, longest)).append("\n");
  return input;
}

std::vector<const Backend *> backendsOf(const Subject &subject, const Rules &rules) {
  static const Regex ofPass(R"(^(RISC-V|\w+))");
  static const Regex ofCode(R"(\b(\w+)ISD::|\bllvm\.(\w+)\.|\blib/Target/(\w+)/|)"
                            R"(\b(\w+)(?:DAGToDAGISel|TargetLowering|InstructionSelector)::)");
  std::vector<const Backend *> backends = subject.test.backends(rules);
  if (!backends.empty() || !subject.failure || subject.failure->kind != FailureKind::Crash)
    return backends;
  const Failure &failure = *subject.failure;
  std::string code = failure.message + "\n" + failure.file;
  for (const Frame &frame : failure.frames)
    code += "\n" + frame.function + " " + frame.file;
  std::vector<Match> names = ofCode.searchAll(code);
  names.insert(names.begin(), ofPass.search(failure.pass));
  for (const Match &name : names)
    if (const Backend *backend = backendCalled(name.firstGroup(), rules))
      return {backend};
  return LitTest{.commands = commandsOf(failure.command)}.backends(rules);
}

Subject subjectOf(const Failure &failure, const Tree *tree, const Rules &rules) {
  const std::string path = tree != nullptr ? findTest(*tree, rules, failure.test) : "";
  return subjectOf(failure, path.empty() ? LitTest{usualPathOf(failure.test, rules)}
                                         : LitTest::parse(path, tree->read(path).value_or("")));
}

Subject subjectOf(const Failure &failure, LitTest test) {
  Subject subject = {std::move(test), failure};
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
  // The guilty commit has often added the call that crashes.
  constexpr size_t innermost = 3;
  const std::vector<Frame> &frames = subject.failure->frames;
  for (size_t depth = 0; depth < std::min(innermost, frames.size()); ++depth)
    addWords(words, qualifiedName(frames[depth].function), 1);
  return words;
}

std::string linesAroundFailure(const Subject &subject) {
  constexpr size_t nearby = 8;
  const auto lines = splitLines(subject.test.text);
  std::string text;
  if (const size_t line = subject.failure ? failingLineOf(*subject.failure, lines) : 0)
    for (size_t index = line - std::min(line, nearby);
         index < std::min(lines.size(), line + nearby); ++index)
      text.append(lines[index]).append("\n");
  return text;
}

Vocabulary vocabularyOfFailure(const Subject &subject, const TestNames &names) {
  Vocabulary words;
  if (!subject.failure)
    return words;
  const Failure &failure = *subject.failure;
  for (const std::string &line : split(linesAroundFailure(subject), "\n"))
    if (!isDirectiveOrProse(line))
      addWords(words, line, 0.5);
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
