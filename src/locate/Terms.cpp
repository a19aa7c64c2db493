#include "locate/Terms.h"

#include "text/Regex.h"

namespace culprit {
namespace {

constexpr size_t shortestName = 3;
constexpr size_t longestLiteral = 80;

bool isUpper(char c) { return c >= 'A' && c <= 'Z'; }
bool isNameCharacter(char c) { return isWordCharacter(c) || c == '-' || c == '.'; }

/// Calls `onName` for each run of name characters, without the punctuation at its ends.
template <typename OnName> void forEachName(std::string_view text, OnName onName) {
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
        skipPast(peek(1) == '/' ? "\n" : "*/", /*keepLast=*/peek(1) == '/');
      else
        readPunctuation(c);
    }
    return std::move(terms);
  }

private:
  char peek(size_t ahead) const { return at + ahead < text.size() ? text[at + ahead] : '\0'; }
  void add(Role role, std::string_view name) { terms.push_back(termOf(role, name)); }

  void skipPast(std::string_view end, bool keepLast) {
    at = std::min(text.find(end, at + 2), text.size()) + (keepLast ? 0 : end.size());
  }

  void readPunctuation(char c) {
    if (c == '\n')
      atTopLevel = isLetter(peek(1));
    else if (c == ';' || c == '{')
      nextString = Role::Literal;
    else if (c == '\'' && (peek(1) == '"' || peek(2) == '"'))
      at += 2;
    ++at;
  }

  void readIdentifier() {
    const size_t start = at;
    while (at < text.size() && isWordCharacter(text[at]))
      ++at;
    const std::string_view name = text.substr(start, at - start);
    const bool qualified = start >= 2 && text[start - 1] == ':' && text[start - 2] == ':';
    if (name.size() >= shortestName && !isDigit(name[0]))
      add(Role::Mention, name);
    if (atTopLevel && (peek(0) == '(' || (peek(0) == ' ' && peek(1) == '=')))
      readDefinition(name, qualified);
    if ((previous == "class" || previous == "struct") && peek(0) == ' ')
      add(Role::Class, name);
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
    previous = name;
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
    if (previous == "include")
      return;
    forEachName(literal, [&](std::string_view name) {
      add(Role::Mention, name);
      add(Role::Printed, name);
    });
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
  Role nextString = Role::Literal;
  bool atTopLevel = true;
};

} // namespace

Term termOf(Role role, std::string_view name) {
  if (name.size() > 5 && !consumePrefix(name, "llvm."))
    consumePrefix(name, "int_");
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

void addWords(Vocabulary &words, std::string_view text, double weight) {
  static const Regex notNames(
      R"(^\W*[A-Z][A-Z0-9_-]*(?:-[A-Z]+)?:|\[\[[^\]]*\]\]|\{\{.*?\}\}|%[\w.]+|\bexpected-\w+(?:-re)?)");
  // Clang's -verify puts the message itself between double braces.
  const std::string plain = notNames.replaceAll(
      contains(text, "expected-") ? replaceAll(text, "{{", " ") : std::string(text), " ");
  const auto add = [&](std::string_view name, double share) {
    double &known = words[std::string(name)];
    known = std::max(known, weight * share);
  };
  forEachName(plain, [&](std::string_view name) {
    add(name, 1);
    // An intrinsic's overloaded types and an instruction's encoding are not part of its name.
    const char separator = name.starts_with("llvm.") ? '.' : '_';
    for (size_t end = name.rfind(separator), cuts = 0;
         end != std::string_view::npos && end > name.find(separator) && cuts < 3;
         end = name.rfind(separator, end - 1), ++cuts)
      add(name.substr(0, end), separator == '.' ? 0.8 : 0.4);
  });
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

} // namespace culprit
