#pragma once

#include "text/Text.h"

namespace culprit {

/// Valid UTF-8 with no control characters but tab and newline: safe on a terminal.
std::string printable(std::string_view text);
/// At most `limit` bytes of `text`, marked where it was shortened.
std::string shorten(std::string_view text, size_t limit);
/// Lines of whole words, each indented and ended, that fit `width` where the words allow.
std::string wrap(std::string_view text, size_t width, size_t indent = 0);

/// A command line that a POSIX shell splits back into `arguments`.
std::string shellJoin(const Strings &arguments);
/// "1 commit", "2 commits".
std::string countOf(size_t count, std::string_view noun);
std::string formatDuration(double seconds);
/// A whole number in full, and any other to three digits.
std::string formatNumber(double number);
/// "2026-01-31 23:59 UTC".
std::string formatTime(std::int64_t secondsSince1970);
std::string formatSize(std::uintmax_t bytes);
std::string shortId(std::string_view commit);

/// Spells out, as JSON would, the characters that steer a terminal or the direction of text.
std::string escapeInvisible(std::string_view text);

} // namespace culprit
