#include "text/ShellWords.h"

#include "text/Regex.h"

#include <llvm/ADT/StringRef.h>

namespace culprit {
namespace {

class Lexer {
public:
  explicit Lexer(std::string_view line) : rest(line) {}

  std::vector<Strings> run() {
    while (!rest.empty())
      step();
    endCommand();
    return std::move(commands);
  }

private:
  char take() {
    const char c = rest.front();
    rest.remove_prefix(1);
    return c;
  }

  bool nextIsOneOf(std::string_view characters) const {
    return !rest.empty() && isIn(rest.front(), characters);
  }

  void step() {
    const char c = take();
    if (c == '\'' || c == '"') {
      readQuoted(c);
    } else if (c == '<' || c == '>' || (c == '&' && nextIsOneOf(">"))) {
      startRedirection();
    } else if (c == '|' || c == '&' || c == ';') {
      endCommand();
    } else if (isSpace(c)) {
      endWord();
    } else if (c != '(' || inWord) {
      word += c == '\\' && nextIsOneOf("'\" |&;<>()") ? take() : c;
      inWord = true;
    }
  }

  void readQuoted(char quote) {
    inWord = true;
    while (!rest.empty()) {
      const char c = take();
      if (c == quote)
        return;
      word += c == '\\' && quote == '"' && nextIsOneOf("\"") ? take() : c;
    }
  }

  void startRedirection() {
    if (word.size() == 1 && isDigit(word[0]) && !redirected) {
      word.clear();
      inWord = false;
    }
    endWord();
    while (nextIsOneOf("<>&"))
      take();
    redirected = true;
  }

  void endWord() {
    if (!inWord)
      return;
    if (!redirected)
      words.push_back(word);
    word.clear();
    inWord = redirected = false;
  }

  void endCommand() {
    endWord();
    redirected = false;
    if (!words.empty())
      commands.push_back(words);
    words.clear();
  }

  std::string_view rest;
  std::string word;
  bool inWord = false;
  /// The next word is a redirection's file.
  bool redirected = false;
  Strings words;
  std::vector<Strings> commands;
};

} // namespace

std::vector<Strings> splitCommands(std::string_view line) { return Lexer(line).run(); }

std::string withoutFolders(std::string_view line) {
  static const Regex folders(
      R"((^|[\s'"=(\[])(?:[A-Za-z]:|\[\.\.\.\]|\.\.?)?(?:[/\\]+[^\s/\\'"()]+)+[/\\]+)");
  return folders.replaceAll(line, "\\1");
}

std::string programName(std::string_view word) {
  llvm::StringRef name = word.substr(word.find_last_of("/\\") + 1);
  name.consume_back_insensitive(".exe");
  return name.str();
}

} // namespace culprit
