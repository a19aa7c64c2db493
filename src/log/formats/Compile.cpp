// Errors of gcc, clang, MSVC and TableGen.

#include "log/formats/Formats.h"

namespace culprit {
namespace {

/// Compilers word one mistake differently, but they quote the same names.
void signMessage(Failure &failure) {
  static const Regex quoted(R"('([^']+)'|^(\S+): No such file)");
  static const Regex identifier(R"([A-Za-z_]\w{2,}(?:\.h\b|\.inc\b)?)");
  static const Regex common("^(?:llvm|clang|mlir|std|const|int|unsigned|bool|void|char|long|class|"
                            "struct|auto|aka|with)$");
  static const Regex flag(R"( *\[-W[^\]]*\]$| \[[^\]]*proj\]$)");
  const std::string message = stableText(flag.replaceAll(failure.message, ""));
  bool named = false;
  for (const Match &quote : quoted.searchAll(message)) {
    for (const Match &name : identifier.searchAll(baseName(quote.firstGroup()))) {
      if (!common.matches(name[0])) {
        failure.signature.add("name", name[0]);
        named = true;
      }
    }
  }
  if (!named && !failure.cut)
    failure.signature.add("message", stableShape(message));
}

/// With no target to say what was run, the compiler must name itself, and not have been linking.
Match driverError(const Evidence &evidence) {
  static const Regex named(
      R"(^\S*\b(?:cc1\w*|[cf]lang[\w+.-]*|[gc]\+\+[\w.-]*|g?cc[\d.-]*): (?:fatal )?error: (.*))");
  static const Regex linking(
      R"(link(?:er)? command failed|ld returned|\bl?ld(?:\.\w+)?: |undefined reference)");
  return evidence.find(linking) ? Match() : evidence.find(named);
}

/// An error with no place and no program's name is a compiler's if the compiler then counts it.
bool countsErrors(const Evidence &evidence) {
  static const Regex count(
      R"(\d errors? generated|^error: could not compile|^error: aborting due to)");
  static const Regex linking(R"(error: linking with|\bl?ld(?:\.\w+)?: )");
  return evidence.find(count) && !evidence.find(linking);
}

Match unplacedError(const Evidence &evidence, bool targetIsCompiled) {
  static const Regex unplaced(
      R"(^(?:\S*(?:cc1\w*|clang\S*|[gc]\+\+\S*|g?cc\S*|tblgen\S*): )?(?:fatal )?error: (.*))");
  if (!targetIsCompiled && evidence.kind != Block::Kind::Loose)
    return {};
  const Match match =
      targetIsCompiled || countsErrors(evidence) ? evidence.find(unplaced) : driverError(evidence);
  // Cargo says this whether rustc refused the source or died.
  return match[1].starts_with("could not compile") ? Match() : match;
}

/// Where no build tool frames the output, a wrapper or a person may put words before a diagnostic.
std::string_view withoutLabel(std::string_view line, const Evidence &evidence) {
  static const Regex labelled(
      R"(^[\w\[][\w .,\[\]()-]*: +(?:[\w.-]+: +)?((?:[A-Za-z]:)?[^\s:]+\.\w+:\d+:\d+: (?:fatal )?error: .*))");
  const std::string_view rest = evidence.kind == Block::Kind::Loose && contains(line, "error: ")
                                    ? labelled.search(line)[1]
                                    : "";
  return rest.empty() || contains(line, "CHECK") || contains(line, "warning: ") ? line : rest;
}

/// gcc translates the word.
std::string inEnglish(std::string_view line) {
  static const Regex error(
      "(:\\d+): (?:(?:schwerwiegender )?Fehler|erreur(?: fatale)? ?|errore|erro|błąd|ошибка|"
      "(?:致命)?错误|錯誤|エラー)(?:: |：)");
  return error.replaceAll(line, "\\1: error: ");
}

bool readCompile(const Evidence &evidence, Failure &failure) {
  static const Regex diagnostic(
      R"(^(?:\d+>|(?:warning: \S+@\S+ |cargo:warning=|warning: )|(?:\S*\b(?:opt|llc|lli|llvm-\w+): (?:error: )?)+)?("?(?:[A-Za-z]:)?[^:|"]+?"?)(?::(\d+)(?::\d+)?|\((\d+)(?:,\d+)?\) ?| ): +)"
      R"((fatal error|error|internal compiler error|Error|warning|note)(?: ([A-Z]+\d+))? ?: *(.*))");
  static const Regex ofOtherTool("^(?:undefined reference|multiple definition|LNK|MSB)");
  static const Regex unplacedCrash(R"(^\S+: internal compiler error: (.*))");
  bool crashed = false;
  bool placedNowhere = false;
  for (const std::string &printed : evidence.output) {
    const std::string line = inEnglish(withoutLabel(printed, evidence));
    const Match match = diagnostic.search(line);
    const bool promoted = match[4] == "warning" && failure.message.ends_with("treated as an error");
    // MSVC gives no line for an error about a whole file.
    const bool placed = !match[2].empty() || !match[3].empty() || match[5].starts_with('C');
    if (!placed || match[4] == "note" || (match[4] == "warning" && !promoted) ||
        ofOtherTool.matches(match[6]) || ofOtherTool.matches(match[5]))
      continue;
    placedNowhere = match[1].ends_with("<unknown>");
    if (failure.file.empty() && !placedNowhere) {
      failure.file = bestPath(match[1], evidence.context);
      failure.line = match.number(2) + match.number(3);
    }
    failure.message = match[6];
    crashed = match[4] == "internal compiler error";
    // With /WX, MSVC's error only announces the warning that follows.
    if (match[5] != "C2220")
      break;
  }
  const std::string_view output = extension(failure.target);
  const bool compiles = output == ".o" || output == ".obj" || output == ".inc";
  if (failure.file.empty() && !placedNowhere) {
    Match match = evidence.find(unplacedCrash);
    crashed = static_cast<bool>(match);
    if (!crashed)
      match = unplacedError(evidence, compiles);
    if (!match)
      return false;
    failure.message = match[1];
  }
  const bool tableGen = extension(failure.file) == ".td" || output == ".inc";
  setKind(failure, tableGen ? FailureKind::TableGen : FailureKind::Compile);
  failure.signature.add("file", baseName(failure.file));
  signMessage(failure);
  if (crashed)
    failure.message.insert(0, "internal compiler error: ");
  return true;
}

} // namespace

std::vector<Strings> splitCompilations(const Strings &lines) {
  static const Regex end(R"(^(?:\d+ warnings? and )?\d+ errors? generated|^compilation terminated|)"
                         R"(^cc1\w*: (?:all|some) warnings being treated as errors)");
  static const Regex inSource(R"(^(\S+\.(?:c|cc|cpp|cxx)):\d+(?::\d+)?: (?:fatal )?error: )");
  constexpr size_t mostPieces = 100;
  std::vector<Strings> pieces(1);
  std::string source;
  bool ended = false;
  for (const std::string &line : lines) {
    // gcc says nothing at its end, but one compiler has only one source file.
    const std::string_view named = contains(line, "error: ") ? inSource.search(line)[1] : "";
    if ((ended || (!named.empty() && !source.empty() && named != source)) &&
        pieces.size() < mostPieces) {
      pieces.emplace_back();
      source.clear();
    }
    if (!named.empty())
      source = named;
    pieces.back().push_back(line);
    ended = (contains(line, "ated") || line.starts_with("cc1")) && end.matches(line);
  }
  return pieces;
}

const Format compileFormat = {
    R"(error: |error (?:[A-Z]+\d+ ?)?:|\d: Error: |\d:\d+:(?: (?:fatal )?error:)?$|)"
    "\\d: (?:schwerwiegender|Fehler|erreur|erro|błąd|ошибка|致命|错误|錯誤|エラー)",
    readCompile};

} // namespace culprit
