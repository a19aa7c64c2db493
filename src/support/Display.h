#pragma once

#include "support/Text.h"

namespace culprit {

/// Valid UTF-8 with no control characters but tab and newline: safe on a terminal.
std::string printable(std::string_view text);
/// At most `limit` bytes of `text`, marked where it was shortened.
std::string shorten(std::string_view text, size_t limit);
/// A command line that a POSIX shell splits back into `arguments`.
std::string shellJoin(const Strings &arguments);
/// "1 commit", "2 commits".
std::string countOf(size_t count, std::string_view noun);
std::string formatDuration(double seconds);
std::string formatSize(std::uintmax_t bytes);
std::string shortId(std::string_view commit);

} // namespace culprit
