#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace culprit {

using Strings = std::vector<std::string>;

inline bool isDigit(char c) { return c >= '0' && c <= '9'; }
inline bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
inline bool isWordCharacter(char c) { return isLetter(c) || isDigit(c) || c == '_'; }
inline bool isSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

template <typename Range, typename Value> bool isIn(const Value &value, const Range &range) {
  return std::find(range.begin(), range.end(), value) != range.end();
}

/// Appends `value` unless it is empty or already there.
void addOnce(Strings &list, std::string_view value);
void append(Strings &list, const Strings &more);

std::string_view trimLeft(std::string_view text);
std::string_view trimRight(std::string_view text);
std::string_view trim(std::string_view text);
bool consumePrefix(std::string_view &text, std::string_view prefix);
bool consumeSuffix(std::string_view &text, std::string_view suffix);

/// The non-empty pieces between any of `separators`.
Strings split(std::string_view text, std::string_view separators);
/// Lines without their ends; empty lines are kept.
std::vector<std::string_view> splitLines(std::string_view text);
std::string join(const Strings &parts, std::string_view separator);
std::string toLower(std::string_view text);
std::string replaceAll(std::string_view text, std::string_view from, std::string_view to);
/// The leading decimal number, or 0 where there is none or it overflows.
std::int64_t toNumber(std::string_view text);

// These work on repository paths, which always use '/'.
std::string_view baseName(std::string_view path);
std::string_view dirName(std::string_view path);
std::string_view extension(std::string_view path);
std::string_view stem(std::string_view path);
std::string joinPath(std::string_view directory, std::string_view name);
/// Forward slashes, with `.` and `..` folded.
std::string normalPath(std::string_view path);
bool isUnder(std::string_view path, std::string_view directory);

/// Sixteen hex digits that identify `parts`.
std::string digest(const Strings &parts);

} // namespace culprit
