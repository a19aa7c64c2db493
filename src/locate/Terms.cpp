#include "locate/Terms.h"

#include "text/Regex.h"

#include <array>

namespace culprit {
namespace {

constexpr size_t shortestName = 3;
constexpr size_t longestLiteral = 80;

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }

class SourceScanner {
public:
  explicit SourceScanner(std::string_view text) : text(text) {}

  std::vector<Term> run() {
    while (at < text.size()) {
      const char c = text[at];
      if (isWordCharacter(c))
        readIdentifier();
      else if (c == '"')
        readString();
      else if (c == '/' && (peek(1) == '/' || peek(1) == '*'))
        readComment();
      else
        readPunctuation(c);
    }
    return std::move(terms);
  }

private:
  char peek(size_t ahead) const { return at + ahead < text.size() ? text[at + ahead] : '\0'; }
  void add(Role role, std::string_view name) { terms.push_back(termOf(role, name)); }

  void readComment() {
    const bool isLine = peek(1) == '/';
    const size_t end = std::min(text.find(isLine ? "\n" : "*/", at + 2), text.size());
    readWords(text.substr(at, end - at));
    at = end + (isLine ? 0 : 2);
  }

  void readPunctuation(char c) {
    if (c == '\n')
      atTopLevel = isLetter(peek(1));
    else if (c == ';' || c == '{')
      endStatement();
    else if (c == '\'' && (peek(1) == '"' || peek(2) == '"'))
      at += 2;
    ++at;
  }

  void endStatement() {
    nextString = Role::Literal;
    add(Role::Statement, "");
  }

  /// Cuts a name only at an underscore or after a small letter, so that "FNeg" stays one word.
  void readWords(std::string_view words) {
    wordPair.clear();
    for (size_t start = 0, end = 1; start < words.size(); start = end++) {
      if (!isLetter(words[start]))
        continue;
      while (end < words.size() && (isLetter(words[end]) || isDigit(words[end])) &&
             (!isUpper(words[end]) || words[end - 1] < 'a'))
        ++end;
      if (end < start + shortestName)
        continue;
      const std::string_view root = rootOf(words.substr(start, end - start));
      add(Role::Word, root);
      if (!wordPair.empty())
        add(Role::WordPair, wordPair.append(root));
      wordPair = root;
    }
  }

  /// As in get(X86::ADD32rr) or a pattern's (ADD32rr ...), but not in a case, a comparison or a
  /// table.
  bool isMade(size_t start, bool qualified) const {
    if (!qualified)
      return start > 0 && text[start - 1] == '(' && peek(0) == ' ';
    const std::string_view before =
        text.substr(0, start - 2 - std::min(start - 2, previous.size()));
    return std::ranges::any_of(std::array{"(", " = ", "? ", ": ", "return "},
                               [&](const char *lead) { return before.ends_with(lead); });
  }

  void readIdentifier() {
    const size_t start = at;
    while (at < text.size() && isWordCharacter(text[at]))
      ++at;
    const std::string_view name = text.substr(start, at - start);
    const bool qualified = start >= 2 && text[start - 1] == ':' && text[start - 2] == ':';
    if (name.size() >= shortestName && !isDigit(name[0])) {
      add(Role::Mention, name);
      readWords(name);
      if (isMade(start, qualified) && !familyOf(name).empty())
        add(Role::Makes, familyOf(name));
    }
    if (atTopLevel && (name.starts_with("INITIALIZE_PASS") || name == "PreservedAnalyses"))
      add(Role::Pass, "");
    if (atTopLevel && (peek(0) == '(' || (peek(0) == ' ' && peek(1) == '=')))
      readDefinition(name, qualified);
    if ((previous == "class" || previous == "struct") && peek(0) == ' ')
      add(Role::Class, name);
    expectString(name);
    previous = name;
  }

  /// Some names say what the next string is.
  void expectString(std::string_view name) {
    if (previous == "define" && (name == "DEBUG_TYPE" || name.ends_with("_NAME")))
      nextString = Role::DebugType;
    else if (name.starts_with("INITIALIZE_PASS") || (name == "Pass" && peek(0) == '<'))
      nextString = Role::Pass;
    else if (previous == "cl" && (name == "opt" || name == "list" || name == "bits"))
      nextString = Role::Option;
    else if (name == "DEBUG_TYPE" && nextString == Role::Pass) {
      add(Role::Pass, debugType);
      nextString = Role::Literal;
    }
  }

  /// LLVM starts a definition in the first column, and little else that has a parenthesis.
  void readDefinition(std::string_view name, bool qualified) {
    atTopLevel = false;
    if (qualified && previous != "llvm") {
      add(Role::Defines, previous);
      add(Role::Defines, std::string(previous).append("::").append(name));
    } else {
      add(Role::Defines, name);
    }
    // The file's own name already speaks for a constructor, and a macro is no function.
    if (name == previous || peek(0) != '(' ||
        std::ranges::all_of(name, [](char c) { return c < 'a'; }))
      return;
    std::string before;
    for (const std::string &word : wordsOfName(name)) {
      add(Role::Topic, word);
      if (!before.empty())
        add(Role::Topic, before + word);
      before = word;
    }
  }

  void readString() {
    const size_t start = ++at;
    while (at < text.size() && text[at] != '"' && text[at] != '\n')
      at += text[at] == '\\' ? 2 : 1;
    const std::string_view literal = text.substr(start, at - start);
    ++at;
    if (previous == "include") {
      add(Role::Includes, stem(literal));
      return;
    }
    forEachName(literal, [&](std::string_view name) {
      add(Role::Mention, name);
      add(Role::Printed, name);
    });
    forEachPhrase(literal, [&](std::string_view phrase) { add(Role::Phrase, phrase); });
    if (literal.size() >= shortestName && literal.size() <= longestLiteral)
      add(Role::Literal, literal);
    if (nextString == Role::DebugType) {
      debugType = literal;
      add(Role::Nickname, join(wordsOfName(literal), ""));
      if (const size_t dash = literal.find('-'); dash != std::string_view::npos)
        add(Role::Nickname, join(wordsOfName(literal.substr(dash)), ""));
    }
    if (nextString != Role::Literal)
      add(nextString, literal);
    nextString = Role::Literal;
  }

  std::string_view text;
  size_t at = 0;
  std::vector<Term> terms;
  std::string_view previous;
  std::string_view debugType;
  std::string wordPair;
  Role nextString = Role::Literal;
  bool atTopLevel = true;
};

} // namespace

Term termOf(Role role, std::string_view name) {
  if (name.size() > 5 && !consumePrefix(name, "llvm."))
    consumePrefix(name, "int_");
  // Clang's constant for __builtin_abs is BI__builtin_abs.
  if (name.starts_with("BI__"))
    name.remove_prefix(2);
  consumePrefix(name, "__");
  // FNV-1a, which can fold the spelling as it goes. The last step spreads it to the high bits.
  constexpr Term prime = 0x100000001b3;
  Term hash = (0xcbf29ce484222325 ^ static_cast<Term>(role)) * prime;
  for (const char c : name) {
    const char folded = c == '-' || c == '.' ? '_' : c;
    hash = (hash ^ static_cast<unsigned char>(isUpper(c) ? c + ('a' - 'A') : folded)) * prime;
  }
  return (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9;
}

std::vector<Term> termsOfSource(std::string_view text) { return SourceScanner(text).run(); }

void forEachName(std::string_view text, const OnName &onName) {
  for (size_t start = 0; start < text.size();) {
    if (!isLetter(text[start])) {
      start += text[start] == '\\' ? 2 : 1;
      continue;
    }
    size_t end = start;
    while (end < text.size() && isNameCharacter(text[end]))
      ++end;
    size_t last = end;
    while (!isLetter(text[last - 1]) && !isDigit(text[last - 1]))
      --last;
    if (last - start >= shortestName)
      onName(text.substr(start, last - start));
    start = end;
  }
}

void forEachPhrase(std::string_view text, const OnName &onPhrase) {
  std::array<size_t, 3> starts = {};
  size_t inRow = 0;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    for (end = start; end < text.size() && isLetter(text[end]);)
      ++end;
    const char after = end < text.size() ? text[end] : '\0';
    if (end > start && !isDigit(after) && after != '_') {
      starts = {starts[1], starts[2], start};
      if (++inRow >= starts.size())
        onPhrase(text.substr(starts[0], end - starts[0]));
    }
    if (end == start || after != ' ')
      inRow = 0;
  }
}

std::string withoutVariables(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    size_t length = 0;
    if (text.starts_with("[[") || text.starts_with("{{"))
      length = std::min(text.find(text[0] == '[' ? "]]" : "}}"), text.size() - 2) + 2;
    else if (text[0] == '%' || text[0] == '$')
      length = std::find_if_not(text.begin() + 1, text.end(), isNameCharacter) - text.begin();
    plain += length == 0 ? text[0] : ' ';
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return plain;
}

std::vector<std::pair<std::string_view, double>> spellingsOf(std::string_view name) {
  std::vector<std::pair<std::string_view, double>> spellings = {{name, 1}};
  const char separator = name.starts_with("llvm.") ? '.' : '_';
  const size_t first = name.find(separator, name.find_first_not_of(separator));
  for (size_t end = name.rfind(separator);
       end != std::string_view::npos && end > first && spellings.size() < 5;
       end = name.rfind(separator, end - 1))
    spellings.emplace_back(name.substr(0, end), separator == '.' ? 0.8 : 0.4);
  return spellings;
}

bool isDistinctive(std::string_view name) {
  constexpr size_t shortest = 6;
  return name.size() >= shortest && wordsOfName(name).size() > 1;
}

void addWords(Vocabulary &words, std::string_view text, double weight) {
  static const Regex directive(R"(^\W*[A-Z][A-Z0-9_-]*:|\bexpected-\w+(?:-re)?[^{]*(?:\{\{)?)");
  forEachName(withoutVariables(directive.replaceAll(text, " ")), [&](std::string_view name) {
    for (const auto &[spelling, share] : spellingsOf(name)) {
      double &known = words[std::string(spelling)];
      known = std::max(known, weight * share);
    }
  });
}

std::string_view rootOf(std::string_view word) {
  constexpr size_t longest = 6;
  if (word.size() > 5 && word.ends_with("ing"))
    word.remove_suffix(3);
  else if (word.size() > 5 && word.ends_with("ed"))
    word.remove_suffix(2);
  if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss"))
    word.remove_suffix(1);
  if (word.size() > 4 && word.ends_with('e'))
    word.remove_suffix(1);
  return word.substr(0, longest);
}

std::string_view familyOf(std::string_view instruction) {
  if (instruction.starts_with('t'))
    instruction.remove_prefix(instruction.starts_with("t2") ? 2 : 1);
  size_t end = 0;
  while (end < instruction.size() && instruction[end] < 'a')
    ++end;
  while (end > 0 && instruction[end - 1] == '_')
    --end;
  return instruction.substr(0, end >= shortestName ? end : 0);
}

Strings wordsOfName(std::string_view name) {
  std::string spaced;
  for (size_t index = 0; index < name.size(); ++index) {
    const bool lowerFollows =
        index + 1 < name.size() && isLetter(name[index + 1]) && !isUpper(name[index + 1]);
    if (index > 0 && isUpper(name[index]) && (!isUpper(name[index - 1]) || lowerFollows))
      spaced += ' ';
    spaced += isLetter(name[index]) || isDigit(name[index]) ? name[index] : ' ';
  }
  return split(toLower(spaced), " ");
}

Strings topicWordsOf(std::string_view name) {
  Strings words;
  for (std::string word : wordsOfName(name))
    if (word.erase(word.find_last_not_of("0123456789") + 1); word.size() > 1 && word != "llvm")
      words.push_back(std::move(word));
  return words;
}

} // namespace culprit
