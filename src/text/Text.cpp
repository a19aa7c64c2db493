#include "text/Text.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <charconv>

namespace culprit {
namespace {

constexpr auto withSlashes = llvm::sys::path::Style::posix;

} // namespace

void addOnce(Strings &list, std::string_view value) {
  if (!value.empty() && !isIn(value, list))
    list.emplace_back(value);
}

void append(Strings &list, const Strings &more) {
  list.insert(list.end(), more.begin(), more.end());
}

// StringRef::trim builds a table of characters at each call, which slows log reading by 5%.
std::string_view trimLeft(std::string_view text) {
  while (!text.empty() && isSpace(text.front()))
    text.remove_prefix(1);
  return text;
}

std::string_view trimRight(std::string_view text) {
  while (!text.empty() && isSpace(text.back()))
    text.remove_suffix(1);
  return text;
}

std::string_view trim(std::string_view text) { return trimLeft(trimRight(text)); }

bool consumePrefix(std::string_view &text, std::string_view prefix) {
  llvm::StringRef rest = text;
  const bool found = rest.consume_front(prefix);
  text = rest;
  return found;
}

bool consumeSuffix(std::string_view &text, std::string_view suffix) {
  llvm::StringRef rest = text;
  const bool found = rest.consume_back(suffix);
  text = rest;
  return found;
}

Strings split(std::string_view text, std::string_view separators) {
  llvm::SmallVector<llvm::StringRef> pieces;
  llvm::SplitString(text, pieces, separators);
  return {pieces.begin(), pieces.end()};
}

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (llvm::StringRef line, rest = text; !rest.empty();) {
    std::tie(line, rest) = rest.split('\n');
    line.consume_back("\r");
    lines.emplace_back(line);
  }
  return lines;
}

std::string join(const Strings &parts, std::string_view separator) {
  return llvm::join(parts, separator);
}

std::string toLower(std::string_view text) { return llvm::StringRef(text).lower(); }

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  llvm::SmallVector<llvm::StringRef> pieces;
  llvm::StringRef(text).split(pieces, from, /*MaxSplit=*/from.empty() ? 0 : -1);
  return llvm::join(pieces, to);
}

std::int64_t toNumber(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string_view baseName(std::string_view path) {
  return llvm::sys::path::filename(path, withSlashes);
}

std::string_view dirName(std::string_view path) {
  return llvm::sys::path::parent_path(path, withSlashes);
}

std::string_view extension(std::string_view path) {
  return llvm::sys::path::extension(path, withSlashes);
}

std::string_view stem(std::string_view path) { return llvm::sys::path::stem(path, withSlashes); }

std::string joinPath(std::string_view directory, std::string_view name) {
  llvm::SmallString<128> path(directory);
  if (!name.empty())
    llvm::sys::path::append(path, withSlashes, name);
  return std::string(path);
}

std::string normalPath(std::string_view path) {
  llvm::SmallString<128> normal(
      llvm::sys::path::convert_to_slash(path, llvm::sys::path::Style::windows));
  llvm::sys::path::remove_dots(normal, /*remove_dot_dot=*/true, withSlashes);
  return std::string(normal);
}

bool isUnder(std::string_view path, std::string_view directory) {
  return directory.empty() ||
         (consumePrefix(path, directory) && (path.empty() || path.front() == '/'));
}

// These values name stored folders and key journals and histories, so they must never change.
std::string digest(const Strings &parts) {
  std::string framed;
  for (const std::string &part : parts)
    framed += fmt::format("{}:{}", part.size(), part);
  return fmt::format("{:016x}", llvm::xxh3_64bits(framed));
}

} // namespace culprit
