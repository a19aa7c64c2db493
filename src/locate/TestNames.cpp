#include "locate/TestNames.h"

#include <cmath>

namespace culprit {
namespace {

std::string_view leadingName(std::string_view text) {
  const auto *end = std::ranges::find_if_not(text, isNameCharacter);
  return text.substr(0, end - text.begin());
}

class NameReader {
public:
  explicit NameReader(const LitTest &test)
      : test(test), isIr(extension(test.path) == ".ll" || extension(test.path) == ".mir") {}

  TestNames run() {
    // Generated tests have up to a million lines, and say the same all the way through.
    constexpr size_t mostLines = 1500;
    for (const RunCommand &command : test.commands)
      readCommand(command);
    const auto lines = splitLines(test.text);
    // In runs, as every third line of a generated test may be blank.
    constexpr size_t inRow = 11;
    for (size_t index = 0; index < lines.size(); ++index)
      readLine(trim(lines[index]), index / inRow % (lines.size() / mostLines + 1) == 0);
    for (const Place place : {Place::Opcode, Place::Check})
      std::erase_if(names.byPlace[place],
                    [&](const auto &entry) { return names.own.contains(entry.first); });
    for (auto &[place, counts] : names.byPlace) {
      double most = 0;
      for (const auto &[name, count] : counts)
        most = std::max(most, count);
      for (auto &[name, count] : counts)
        count = std::sqrt(std::log1p(count) / std::log1p(most));
    }
    return std::move(names);
  }

private:
  void count(Place place, std::string_view name) {
    if (name.size() > 1)
      ++names.byPlace[place][std::string(name)];
  }

  void readFeatures(std::string_view list) {
    for (const std::string &feature : split(list, ","))
      count(Place::Feature, feature.substr(feature[0] == '+' || feature[0] == '-' ? 1 : 0));
  }

  void readCommand(const RunCommand &command) {
    for (const char *option : {"check-prefix", "check-prefixes"})
      for (const std::string &list : optionValues(command, option))
        for (const std::string &prefix : split(list, ","))
          prefixes.insert(prefix);
    for (const char *option : {"mattr", "target-feature"})
      for (const std::string &list : optionValues(command, option))
        readFeatures(list);
    for (const std::string &word : command.arguments)
      if (const size_t start = word.find_first_not_of('-');
          start != 0 && start != std::string::npos && !contains(command.program, "FileCheck"))
        count(Place::Option, leadingName(std::string_view(word).substr(start)));
  }

  /// The directive, such as "GCN-NEXT", and the pattern that follows it.
  std::pair<std::string_view, std::string_view> checkIn(std::string_view line) const {
    for (size_t colon = line.find(':'); colon != std::string_view::npos;
         colon = line.find(':', colon + 1)) {
      size_t start = colon;
      while (start > 0 && isNameCharacter(line[start - 1]))
        --start;
      const std::string_view directive = line.substr(start, colon - start);
      for (std::string_view prefix = directive; !prefix.empty();
           prefix = prefix.substr(0, contains(prefix, "-") ? prefix.rfind('-') : 0))
        if (prefixes.contains(prefix))
          return {directive, trim(line.substr(colon + 1))};
    }
    return {};
  }

  void readLine(std::string_view line, bool isSampled) {
    if (line.starts_with("define ") || line.starts_with('@'))
      names.own.emplace(leadingName(line.substr(std::min(line.find('@'), line.size() - 1) + 1)));
    else if (line.starts_with("name:"))
      names.own.emplace(leadingName(trim(line.substr(5))));
    if (!isSampled && !line.starts_with("declare ") && !line.starts_with("attributes "))
      return;
    if (const auto [directive, pattern] = checkIn(line); !directive.empty()) {
      if (!directive.ends_with("-LABEL"))
        readPattern(pattern);
    } else if (contains(line, "expected-")) {
      static const Regex message(R"(expected-[a-z]+[^{]*\{\{(.*?)\}\})");
      for (const Match &match : message.searchAll(line))
        readMessage(match[1]);
    } else if (!line.starts_with('#') && !line.starts_with('*') && !line.starts_with("/*")) {
      readInput(line.substr(0, line.find(isIr ? ";" : "//")));
    }
  }

  void readMessage(std::string_view text) {
    count(Place::Diagnostic, text);
    forEachPhrase(text, [&](std::string_view phrase) { count(Place::Phrase, phrase); });
  }

  void readPattern(std::string_view pattern) {
    for (const std::string_view level : {"error: ", "warning: "})
      if (const size_t start = pattern.find(level); start != std::string_view::npos) {
        readMessage(pattern.substr(start + level.size()));
        return;
      }
    forEachPhrase(pattern, [&](std::string_view phrase) { count(Place::Phrase, phrase); });
    const std::string plain = withoutVariables(pattern);
    const size_t equals = plain.find(" = ");
    const char *opcode =
        trimLeft(std::string_view(plain).substr(equals == std::string::npos ? 0 : equals + 3))
            .data();
    forEachName(plain, [&](std::string_view name) {
      const bool isOpcode = name.data() == opcode && opcode[name.size()] != ':';
      if (name.starts_with("llvm."))
        count(Place::Input, name);
      else
        count(isOpcode ? Place::Opcode : Place::Check, name);
    });
  }

  void readInput(std::string_view code) {
    if (extension(test.path) == ".s") {
      if (const std::string_view name = leadingName(code);
          !name.empty() && isLetter(name[0]) && !code.substr(name.size()).starts_with(':'))
        count(Place::Opcode, name);
      return;
    }
    if (!isIr) {
      for (size_t at = code.find('_'); at != std::string_view::npos; at = code.find('_', at + 1))
        if (at == 0 || !isWordCharacter(code[at - 1]))
          readReservedName(code.substr(at));
      return;
    }
    if (code.starts_with('%') && contains(code, " = "))
      count(Place::Operation, leadingName(code.substr(code.find(" = ") + 3)));
    if (const size_t at = code.find("@llvm."); at != std::string_view::npos)
      count(Place::Input, leadingName(code.substr(at + 1)));
    if (!code.starts_with("attributes ") && !code.starts_with("define "))
      return;
    static const Regex attribute(R"re( "([\w-]+)"(?:="([^"]*)")?)re");
    for (const Match &match : attribute.searchAll(code))
      if (match[1] == "target-features")
        readFeatures(match[2]);
      else
        count(Place::Input, match[1]);
  }

  void readReservedName(std::string_view code) {
    if (!consumePrefix(code, "__attribute__((") && !consumePrefix(code, "__declspec(")) {
      count(Place::Input, leadingName(code));
      return;
    }
    // Clang's class for "always_inline" is AlwaysInlineAttr.
    Strings words = wordsOfName(leadingName(code));
    for (std::string &word : words)
      word[0] = static_cast<char>(std::toupper(word[0]));
    count(Place::Input, join(words, "") + "Attr");
  }

  const LitTest &test;
  bool isIr;
  std::set<std::string, std::less<>> prefixes = {"CHECK"};
  TestNames names;
};

Term hashOfName(Place place, std::string_view name) {
  return termOf(Role::Mention, name) + static_cast<Term>(place);
}

std::vector<Term> hashesOfNames(const std::string &name, std::string text) {
  constexpr size_t longestRead = 100'000;
  text.resize(std::min(text.size(), longestRead));
  std::vector<Term> hashes;
  for (const auto &[place, words] : TestNames::of(LitTest::parse(name, std::move(text))).byPlace)
    for (const auto &entry : words)
      hashes.push_back(hashOfName(place, entry.first));
  std::ranges::sort(hashes);
  return hashes;
}

/// Chosen by a hash of their names, so that a new test hardly changes the sample.
std::vector<TreeEntry> sampleOfTests(const Repository &repository, const std::string &folder) {
  constexpr size_t sampleSize = 32;
  std::map<Term, TreeEntry> shuffled;
  for (TreeEntry &entry : repository.list(folder))
    if (!entry.isDirectory() && !entry.isSubmodule() && !entry.name.starts_with("lit."))
      shuffled.emplace(termOf(Role::Mention, entry.name), std::move(entry));
  std::vector<TreeEntry> sample;
  Strings blobs;
  for (auto entry = shuffled.begin(); entry != shuffled.end() && sample.size() < sampleSize;
       ++entry) {
    sample.push_back(entry->second);
    blobs.push_back(entry->second.id);
  }
  repository.prefetch(blobs);
  std::erase_if(sample, [&](const TreeEntry &entry) { return !repository.has(entry.id); });
  return sample;
}

} // namespace

TestNames TestNames::of(const LitTest &test) { return NameReader(test).run(); }

const Vocabulary &TestNames::at(Place place) const {
  static const Vocabulary none;
  const auto found = byPlace.find(place);
  return found == byPlace.end() ? none : found->second;
}

void NeighbourTests::discount(TestNames &names, const std::string &test, const Tree &tree) {
  const auto folder = tree.repository.entry(tree.commit, dirName(test));
  if (test.empty() || !folder || !folder->isDirectory())
    return;
  const auto [sample, isNew] = samples.try_emplace(folder->id);
  if (isNew)
    sample->second = sampleOfTests(tree.repository, folder->id);
  std::vector<const std::vector<Term> *> neighbours;
  for (const TreeEntry &entry : sample->second) {
    if (entry.name == baseName(test))
      continue;
    if (!read.contains(entry.id))
      read[entry.id] = hashesOfNames(entry.name, tree.repository.blob(entry.id));
    neighbours.push_back(&read[entry.id]);
  }
  // A few neighbours prove little, and what they share is often the folder's very subject.
  const double all = std::max(static_cast<double>(neighbours.size()), 24.0) + 4;
  for (auto &[place, words] : names.byPlace)
    for (auto &[name, weight] : words) {
      const Term hash = hashOfName(place, name);
      const auto sharing = std::ranges::count_if(neighbours, [&](const std::vector<Term> *hashes) {
        return std::ranges::binary_search(*hashes, hash);
      });
      weight *= 1 - std::log1p(sharing) / std::log1p(all);
    }
}

} // namespace culprit
