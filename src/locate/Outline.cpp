#include "locate/Outline.h"

#include "text/Regex.h"

namespace culprit {
namespace {

/// Blanks out the first group of each match.
std::string blanked(std::string_view text, const Regex &pattern) {
  std::string result(text);
  for (const Match &match : pattern.searchAll(text))
    for (const char &character : match[1])
      result[&character - text.data()] = character == '\n' ? '\n' : ' ';
  return result;
}

constexpr std::string_view literal =
    R"re(R"\((?s:.*?)\)"|"(?:[^"\\\n]|\\(?s:.))*"|'(?:[^'\\\n]|\\.[^'\n]*)')re";

std::string withoutBrackets(std::string header) {
  static const Regex angles(R"(<[^<>]*>)");
  static const Regex parentheses(R"(\([^()]*\))");
  static const Regex noise(
      R"(\[\[.*?\]\]|\b(?:[A-Z][A-Z\d]*_[A-Z\d_]+|decltype|noexcept|alignas|__attribute__) ?@)"
      R"(|\b(?:public|protected|private) ?: )");
  for (const auto &[brackets, mark] : {std::pair(&parentheses, "@"), std::pair(&angles, "")})
    while (brackets->matches(header))
      header = brackets->replaceAll(header, mark);
  return noise.replaceAll(header, " ");
}

class Reader {
public:
  explicit Reader(std::string_view text) {
    static const Regex notCode(R"((?m)(^[ \t]*#(?:.*\\\n)*.*|)" + std::string(literal) + ")");
    code = blanked(withoutComments(text), notCode);
  }

  std::vector<Definition> read() {
    for (int parentheses = 0; at < code.size(); ++at) {
      const char next = code[at];
      parentheses = std::max(0, parentheses + (next == '(' ? 1 : 0) - (next == ')' ? 1 : 0));
      if (parentheses > 0)
        continue;
      if (next == '{') {
        openBrace();
      } else if (next == ';') {
        add(header(), /*isFunction=*/false);
      } else if (next == '}') {
        scopes.resize(std::max<size_t>(scopes.size(), 2) - 1);
        start = at + 1;
      }
    }
    return std::move(definitions);
  }

private:
  std::string header() const {
    static const Regex space(R"(\s+)");
    constexpr size_t longest = 4000;
    return withoutBrackets(
        space.replaceAll(code.substr(start, std::min(at - start, longest)), " "));
  }

  void openBrace() {
    static const Regex opensScope(
        R"(\b(?:namespace|class|struct|union)\b(?: [A-Z_\d]+\b)*? ?(?:\w+::)*(\w*)(?: final)? ?(?::[^@=]*)?$|^ ?extern ?$)");
    static const Regex opensFunction(R"(^(?:[^=@]*|.*\boperator\W*)@)");
    const std::string text = header();
    if (const Match match = opensScope.search(text); match && !contains(text, "enum ")) {
      scopes.push_back(match[1].empty() ? scopes.back() : match.str(1));
      start = at + 1;
      return;
    }
    for (int depth = 1; depth > 0 && ++at < code.size();)
      depth += (code[at] == '{' ? 1 : 0) - (code[at] == '}' ? 1 : 0);
    // In a constructor's list of initialisers, braces are followed by a comma or the body.
    const std::string_view rest =
        trimLeft(std::string_view(code).substr(std::min(at + 1, code.size())));
    if (opensFunction.matches(text) && !rest.starts_with(',') && !rest.starts_with('{'))
      add(text, /*isFunction=*/true);
  }

  int lineAt(size_t offset) {
    for (; counted < std::min(offset, code.size()); ++counted)
      line += code[counted] == '\n' ? 1 : 0;
    return line;
  }

  void add(const std::string &header, bool isFunction) {
    static const Regex named(R"((?:(\w+)::)?(operator ?(?:@|[^@]+?)|~?\w+) ?(?:[@=\[{]|$))");
    static const Regex word(R"([A-Za-z_]\w*)");
    const std::string_view text = trimLeft(std::string_view(code).substr(start, at - start));
    start = at + 1;
    const Match match = named.search(header);
    if (!match)
      return;
    const std::string scope = match[1].empty() ? scopes.back() : match.str(1);
    const std::string name = replaceAll(match[2], "@", "()");
    Definition &definition = definitions.emplace_back();
    definition = {scope.empty() ? name : scope + "::" + name, lineAt(text.data() - code.data()),
                  lineAt(at), isFunction};
    for (const Match &mention : word.searchAll(text))
      definition.mentions.emplace(mention[0]);
  }

  std::string code;
  Strings scopes = {""};
  std::vector<Definition> definitions;
  /// Where the present statement starts, and how far it has been read.
  size_t start = 0;
  size_t at = 0;
  size_t counted = 0;
  int line = 1;
};

} // namespace

std::string_view Definition::baseName() const {
  const size_t colons = name.find("::");
  return std::string_view(name).substr(colons == std::string::npos ? 0 : colons + 2);
}

std::string withoutComments(std::string_view text) {
  static const Regex comment(R"((//.*|/\*(?s:.*?)\*/)|)" + std::string(literal));
  return blanked(text, comment);
}

std::vector<Definition> outlineOf(std::string_view text) { return Reader(text).read(); }

} // namespace culprit
