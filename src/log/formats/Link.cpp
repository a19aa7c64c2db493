// Errors of bfd, gold, lld, mold, ld64 and link.exe.

#include "log/formats/Formats.h"

#include "log/Limits.h"
#include "text/Display.h"

#include <llvm/Demangle/Demangle.h>

namespace culprit {
namespace {

constexpr size_t mostSymbols = 200;

std::string symbolIn(const std::string &line, bool machO) {
  static const Regex wordings(
      R"re((?:undefined reference to|multiple definition of) (?:symbol )?(?:[`']|\xE2\x80\x98)(.*?)(?:'|\xE2\x80\x99)(?:$|;| follow)|)re"
      R"re(^(?:\S*/)?mold: error: duplicate symbol: .*?\.o\)?: .*?\.o\)?: (.*)|)re"
      R"re(^(?:\S*/)?mold: error: undefined symbol: \S+\.o\)?: (.*)|)re"
      R"re(error: (?:undefined (?:hidden |protected )?(?:symbol|reference)(?: due to \S+)?|duplicate symbol): (.*?)(?: in \S+ and in \S+| \(referenced by .*)?$|)re"
      R"re(error LNK20(?:19|01): unresolved external symbol (?:"(.*?)" \(|(\S+))|)re"
      R"re(: undefined reference to (.*) \[--no-allow-shlib-undefined\]$|)re"
      R"re((?:^error: (?:ld\.lld|lld-link|wasm-ld)|wasm-ld(?:\.exe)?: error: \S+): (?:undefined|duplicate) symbol: (.*)|)re"
      R"re(^ERROR: (?:modpost: )?"(\w+)" \[\S+\] undefined!|)re"
      // link.exe translates its words.
      R"re(error LNK20(?:19|01): [^"]*"(.*?)" ?\(\?|error LNK20(?:19|01): [^ -~]+ (\w+)|)re"
      R"re(error LNK2005: (?:"(.*?)" \(|(\S+) already)|)re"
      R"re(^"(.*)", referenced from:|^duplicate symbol '(.*)' in:|^duplicate symbol (\S+) in:|)re"
      R"re(^(\S.*), referenced from:|ERROR: Undefined symbol: \.?(.*)|)re"
      R"re(undefined reference to (?:symbol )?[`'](_Z\w+)$)re");
  const Match match = wordings.search(line);
  std::string symbol = shorten(match.firstGroup(), limits::fieldLength);
  symbol = llvm::demangle(symbol);
  // Mach-O puts an underscore before every C name.
  if (machO && symbol.starts_with('_') && !contains(symbol, "("))
    symbol.erase(0, 1);
  return symbol;
}

void readObjects(const std::string &line, const LogContext &context, Failure &failure) {
  static const Regex source(
      R"(\((\S+\.(?:cpp|cc|c|h)):(\d+)\)$|^(?:\S+: )?(/\S+\.(?:cpp|cc|c|h)):(\d+):)");
  static const Regex member(
      R"((?:lib)?(\w+)\.(?:a|lib)(?:\[\w+\])?\((?:\S*[/\\])?([\w.+-]+?)\.(?:o|obj)\))");
  static const Regex archived(R"(([\w.+-]+)\.o:\(.* in archive \S*?(?:lib)?(\w+)\.a$)");
  static const Regex object(
      R"(CMakeFiles[/\\](?:obj\.)?([\w.+-]+)\.dir[/\\](?:\S*?[/\\])??([\w.+-]+?)\.(?:obj|o)\b)");
  static const Regex bareObject(R"(^([\w.+-]+)\.obj : )");
  if (const Match match = source.search(line); match && failure.file.empty()) {
    failure.file = bestPath(match.str(1) + match.str(3), context);
    failure.line = match.number(2) + match.number(4);
  }
  if (failure.objects.size() >= mostSymbols)
    return;
  for (const Regex *pattern : {&member, &object})
    for (const Match &match : pattern->searchAll(line))
      addOnce(failure.objects, match.str(1) + "/" + match.str(2));
  if (const Match match = archived.search(line))
    addOnce(failure.objects, match.str(2) + "/" + match.str(1));
  addOnce(failure.objects, bareObject.search(line)[1]);
}

/// GNU ld does not mark its errors as such.
std::string_view unmarkedError(const Evidence &evidence) {
  static const Regex remark(R"(^(?:= note: )?\S*\bld(?:\.\w+)?: (?:warning: .*|.*:$|(.*)))");
  for (const std::string &line : evidence.output)
    if (const std::string_view said = remark.search(line)[1]; !said.empty())
      return said;
  return "the linker failed";
}

bool readLink(const Evidence &evidence, Failure &failure) {
  static const Regex command(
      R"(^(?:FAILED: |: && |LINK[^:]*: command |.*cmd\.exe /C |\S*(?:\+\+|cc|clang)\S* -))");
  static const Regex machO(
      R"(^(?:Undefined symbols|ld: Undefined symbols|duplicate symbol .* in:|\S*ld64\.lld))");
  static const Regex complaint(
      R"(^(?:= note: )?(?:\S*\b(?:l?ld|ld\.\w+|lld-link|ld64\.lld|mold)(?:\.exe)?: (?:fatal )?)"
      R"((?:error: (.*)|((?:cannot|library not) .*))|.*fatal error (LNK\d+: .*)|)"
      R"(error: (?:ld\.lld|lld-link|wasm-ld): (.*)|\S*ld: (symbol\(s\) not found.*|library '.*|.*: error adding symbols: .*|final link failed.*)))");
  static const Regex gaveUp(
      "linker command failed|ld returned 1|ld terminated|relocation truncated|error: linking with");
  const bool apple = static_cast<bool>(evidence.find(machO));
  for (const std::string &line : evidence.output) {
    if (command.matches(line))
      continue;
    if (failure.symbols.size() < mostSymbols)
      addOnce(failure.symbols, symbolIn(line, apple));
    if (!failure.symbols.empty() || contains(line, "in function") || line.ends_with(".o:") ||
        line.ends_with(".o):"))
      readObjects(line, evidence.context, failure);
  }
  if (failure.symbols.empty()) {
    const Match said = evidence.find(complaint);
    if (!said && !evidence.find(gaveUp))
      return false;
    failure.message = said ? said.firstGroup() : unmarkedError(evidence);
    failure.signature.add("message", failure.cut ? "" : stableShape(said.firstGroup()));
  } else {
    static const Regex twice("duplicate symbol|multiple definition|LNK2005");
    const bool duplicate = static_cast<bool>(evidence.find(twice));
    failure.message =
        countOf(failure.symbols.size(), duplicate ? "duplicate symbol" : "undefined symbol");
    failure.signature.add("problem", duplicate ? "duplicate" : "undefined");
    for (const std::string &symbol : failure.symbols)
      failure.signature.add("symbol", qualifiedName(symbol));
  }
  setKind(failure, FailureKind::Link);
  return true;
}

} // namespace

const Format linkFormat = {
    "undefined reference(?: to|$)|multiple definition(?: of|$)|(?:^|: )in function |"
    ": (?:undefined|multiple|in)$|ld(?:.lld)?:$|[.]o[)]?:$|"
    "Undefined symbol|duplicate symbol|/ld(?:[.][a-z]+)?: |ld: cannot |(?:^|-)ld: |error: ",
    readLink};

} // namespace culprit
