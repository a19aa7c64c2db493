#include "text/Text.h"

#include <fmt/core.h>
#include <llvm/Support/xxhash.h>

#include <charconv>

namespace culprit {

void addOnce(Strings &list, std::string_view value) {
  if (!value.empty() && !isIn(value, list))
    list.emplace_back(value);
}

void append(Strings &list, const Strings &more) {
  list.insert(list.end(), more.begin(), more.end());
}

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
  if (!text.starts_with(prefix))
    return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool consumeSuffix(std::string_view &text, std::string_view suffix) {
  if (!text.ends_with(suffix))
    return false;
  text.remove_suffix(suffix.size());
  return true;
}

Strings split(std::string_view text, std::string_view separators) {
  Strings pieces;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start)
      pieces.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return pieces;
}

std::vector<std::string_view> splitLines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start < text.size();) {
    const size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
    consumeSuffix(lines.back(), "\r");
    start = end + 1;
  }
  return lines;
}

std::string join(const Strings &parts, std::string_view separator) {
  std::string joined;
  for (const std::string &part : parts) {
    if (&part != parts.data())
      joined += separator;
    joined += part;
  }
  return joined;
}

std::string toLower(std::string_view text) {
  std::string lower(text);
  for (char &c : lower)
    if (c >= 'A' && c <= 'Z')
      c = static_cast<char>(c - 'A' + 'a');
  return lower;
}

std::string replaceAll(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); !from.empty() && at != std::string_view::npos;
       at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::int64_t toNumber(std::string_view text) {
  std::int64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

std::string_view baseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view dirName(std::string_view path) {
  const size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view extension(std::string_view path) {
  const std::string_view name = baseName(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

std::string_view stem(std::string_view path) {
  const std::string_view name = baseName(path);
  return name.substr(0, name.rfind('.'));
}

std::string joinPath(std::string_view directory, std::string_view name) {
  return fmt::format("{}{}{}", directory, directory.empty() || name.empty() ? "" : "/", name);
}

std::string normalPath(std::string_view path) {
  Strings kept;
  for (std::string &part : split(path, "/\\")) {
    if (part == ".." && !kept.empty() && kept.back() != "..")
      kept.pop_back();
    else if (part != ".")
      kept.push_back(std::move(part));
  }
  return (path.starts_with('/') ? "/" : "") + join(kept, "/");
}

bool isUnder(std::string_view path, std::string_view directory) {
  return directory.empty() ||
         (consumePrefix(path, directory) && (path.empty() || path.front() == '/'));
}

std::string digest(const Strings &parts) {
  std::string framed;
  for (const std::string &part : parts)
    framed += fmt::format("{}:{}", part.size(), part);
  return fmt::format("{:016x}", llvm::xxh3_64bits(framed));
}

} // namespace culprit
