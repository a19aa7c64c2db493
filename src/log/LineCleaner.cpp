#include "log/LineCleaner.h"

#include "text/Text.h"

#include <llvm/Support/ConvertUTF.h>

#include <array>

namespace culprit {
namespace {

constexpr auto nowhere = std::string_view::npos;

std::string withoutEscapes(std::string_view line) {
  std::string plain;
  for (size_t at = line.find('\x1b'); at != nowhere; at = line.find('\x1b')) {
    plain += line.substr(0, at);
    line.remove_prefix(at + 1);
    size_t last = 0;
    if (line.starts_with('['))
      last = line.find_first_not_of("0123456789;:?", 1);
    else if (line.starts_with(']'))
      last = std::min(line.find('\a'), line.find('\\'));
    else if (line.starts_with('('))
      last = 1;
    line.remove_prefix(last < line.size() ? last + 1 : line.size());
  }
  return plain.append(line);
}

std::string decodeEntity(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, const char *>, 6> named = {
      {{"lt", "<"}, {"gt", ">"}, {"amp", "&"}, {"quot", "\""}, {"apos", "'"}, {"nbsp", " "}}};
  for (const auto &[known, text] : named)
    if (name == known)
      return text;
  if (!consumePrefix(name, "#"))
    return "";
  const int base = consumePrefix(name, "x") || consumePrefix(name, "X") ? 16 : 10;
  const auto code = static_cast<unsigned>(std::strtoul(std::string(name).c_str(), nullptr, base));
  std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> bytes{};
  char *end = bytes.data();
  return code >= '\t' && llvm::ConvertCodePointToUTF8(code, end) ? std::string(bytes.data(), end)
                                                                 : "";
}

std::string withoutEntities(std::string_view line) {
  constexpr size_t longestEntity = 10;
  // Text that was escaped twice must read like text that was escaped once.
  const std::string once = replaceAll(line, "&amp;", "&");
  std::string plain;
  line = once;
  for (size_t at = line.find('&'); at != nowhere; at = line.find('&')) {
    plain += line.substr(0, at);
    line.remove_prefix(at + 1);
    const size_t end = line.substr(0, longestEntity).find(';');
    const std::string decoded = end == nowhere ? "" : decodeEntity(line.substr(0, end));
    plain += decoded.empty() ? "&" : decoded;
    line.remove_prefix(decoded.empty() ? 0 : end + 1);
  }
  return plain.append(line);
}

/// Consumes text of the given shape, in which '9' stands for any digit.
[[gnu::always_inline]] inline bool consumeShape(std::string_view &text, std::string_view shape) {
  if (text.size() < shape.size())
    return false;
#pragma GCC unroll 11
  for (size_t index = 0; index < shape.size(); ++index)
    if (shape[index] == '9' ? !isDigit(text[index]) : text[index] != shape[index])
      return false;
  text.remove_prefix(shape.size());
  return true;
}

/// Written by hand because it runs on every line of a log that has timestamps.
bool consumeTimestamp(std::string_view &line) {
  std::string_view rest = line;
  // Bazel uses parentheses.
  const bool bracketed = consumePrefix(rest, "[") || consumePrefix(rest, "(");
  if (rest.size() < 8 || (rest[2] != ':' && rest[4] != '-'))
    return false;
  if (!consumeShape(rest, "9999-99-99T"))
    consumeShape(rest, "9999-99-99 ");
  if (!consumeShape(rest, "99:99:99"))
    return false;
  while (!rest.empty() && (isDigit(rest[0]) || isIn(rest[0], std::string_view(".,:+-Z"))))
    rest.remove_prefix(1);
  if (bracketed ? !consumePrefix(rest, line[0] == '[' ? "]" : ")")
                : !rest.empty() && !isSpace(rest[0]))
    return false;
  line = rest;
  return true;
}

/// `gh run view --log` puts the job and the step before the time.
bool consumeJobAndStep(std::string_view &line) {
  const size_t first = line.substr(0, 100).find('\t');
  const size_t second = first == nowhere ? nowhere : line.substr(0, 200).find('\t', first + 1);
  if (second == nowhere)
    return false;
  std::string_view rest = line.substr(second + 1);
  consumePrefix(rest, "\xEF\xBB\xBF");
  if (!consumeTimestamp(rest))
    return false;
  line = rest;
  return true;
}

/// Docker puts the number of the step and its seconds before each line: "#12 34.5 ".
bool consumeDockerStep(std::string_view &line) {
  const size_t step = line.find_first_not_of("0123456789", 1);
  if (step == 1 || step == nowhere || line[step] != ' ')
    return false;
  const std::string_view rest = line.substr(step + 1);
  const std::string_view seconds = rest.substr(0, rest.find(' '));
  if (!contains(seconds, ".") || seconds.find_first_not_of("0123456789.") != nowhere)
    return false;
  line = rest.substr(seconds.size());
  return true;
}

std::string_view withoutKnownPrefixes(std::string_view line, bool mayHaveTabs = true) {
  constexpr std::string_view dumpEnd = ">>>>>>";
  // Only the job's name, which a tab ends, may start with a letter.
  if (!mayHaveTabs && !line.empty() && isLetter(line[0]) && !isSpace(line.back()))
    return line;
  for (line = trim(line); !line.empty(); line = trimLeft(line)) {
    if (line == dumpEnd)
      break;
    // This runs on every line, and the first character rules out most prefixes.
    const char first = line[0];
    const bool mayBeTime = isDigit(first) || first == '[' || first == '(';
    if (!((first == '>' && consumePrefix(line, ">")) || (mayBeTime && consumeTimestamp(line)) ||
          (first == '\xEF' && consumePrefix(line, "\xEF\xBB\xBF")) ||
          (first == '#' && (consumePrefix(line, "##[error]") || consumeDockerStep(line))) ||
          (mayHaveTabs && consumeJobAndStep(line))))
      break;
  }
  return line;
}

} // namespace

std::string_view LineCleaner::clean(const RawLine &raw) {
  std::string_view line = raw.plain && !webPage ? raw.text : decode(raw.text);
  line = withoutKnownPrefixes(line, !raw.plain);
  // People start and end a code block on the line of its fence.
  if (line.starts_with("```") && contains(trim(line.substr(3)), " "))
    line = trimLeft(line.substr(std::min(line.find_first_not_of('`'), line.size())));
  if (line.ends_with("```") && !line.ends_with(" ```") && contains(line, ": ") &&
      line.find("```") == line.size() - 3)
    line = trimRight(line.substr(0, line.size() - 3));
  if (learned)
    line = withoutKnownPrefixes(line.substr(learned->search(line)[0].size()), !raw.plain);
  return line;
}

std::string_view LineCleaner::decode(std::string_view line) {
  static const Regex pageTags(R"((?i)</?(?:a|b|i|br|pre|code|span|div|font)(?: [^<>]*)?/?>)");
  constexpr std::string_view noBreakSpace = "\xC2\xA0";
  if (contains(line, noBreakSpace))
    line = buffer = replaceAll(line, noBreakSpace, " ");
  if (webPage)
    line = buffer = pageTags.replaceAll(line, "");
  if (line.find('\x1b') != nowhere)
    line = buffer = withoutEscapes(line);
  if (const size_t at = line.find('&'); at != nowhere && line.find(';', at) != nowhere)
    line = buffer = withoutEntities(line);
  return line;
}

std::string_view LineCleaner::learnPrefix(std::string_view cleaned) {
  static const Regex anchored(
      R"(^(.*?\S) ?\s*(?:\*{20} TEST '|-- Testing: \d|Command Output \(std|Exit Code: -?\d+$|)"
      R"(FAIL: \S+ :: |(?:Failed|Unresolved|Timed Out) Tests \(\d+\):$|FAILED: \S+$|CMake Error|)"
      R"(ERROR: \S*BUILD\S*:\d+:\d+: |)"
      R"(\[\d+/\d+\] (?:Building|Linking) |\[ *\d+%\] (?:Building|Linking) ))");
  // These may also stand in the middle of a word or a path, so a prefix must end clearly.
  static const Regex spaced(
      R"(^(.*?(?:[:>|] |\] ?))\s*(?:g?make(?:\[\d+\])?: \*\*\* |ninja: build stopped|Stack dump:$|)"
      R"(PLEASE submit a bug|(?:\S*/)?ld(?:\.\w+)?: error: |/\S+:\d+:\d+: (?:fatal )?error: |#\d+ 0x))");
  // Such a line that is quoted by lit, a compiler or a person has no prefix.
  static const Regex quotation(
      R"(^(?:#(?: \|.*)?|\d+ \|.*|.*["'`].*|.*(?:CHECK|error|warning).*|BUILD|X)$)");
  static const Regex digits(R"([0-9]+)");
  static const Regex spaces(R"((?:\\\s)+)");
  constexpr int mostPrefixes = 16;
  constexpr size_t longestPrefix = 81;
  std::string_view prefix = anchored.search(cleaned)[1];
  if (prefix.empty())
    prefix = trimRight(spaced.search(cleaned)[1]);
  if (prefix.empty() || prefix.size() > longestPrefix || quotation.matches(prefix) ||
      ++prefixesLearned > mostPrefixes)
    return cleaned;
  const std::string shape = digits.replaceAll(Regex::quote(replaceAll(prefix, {"\0", 1}, "")), "#");
  learned.emplace("^" + replaceAll(replaceAll(spaces.replaceAll(shape, "\\\\s*"), "\\#", "\\x23"),
                                   "#", " *[0-9]+"));
  return withoutKnownPrefixes(cleaned.substr(prefix.size()));
}

} // namespace culprit
