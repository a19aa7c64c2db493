#include "text/Display.h"

#include "text/Regex.h"

#include <fmt/format.h>
#include <llvm/Support/ConvertUTF.h>

#include <cmath>
#include <ctime>

namespace culprit {

std::string printable(std::string_view text) {
  constexpr std::string_view replacement = "\xEF\xBF\xBD";
  std::string safe;
  while (!text.empty()) {
    const auto *bytes = reinterpret_cast<const llvm::UTF8 *>(text.data());
    const bool valid = llvm::isLegalUTF8Sequence(bytes, bytes + text.size()) != 0;
    const size_t size = valid ? llvm::getNumBytesForUTF8(bytes[0]) : 1;
    const bool control =
        (bytes[0] < ' ' && bytes[0] != '\n' && bytes[0] != '\t') || bytes[0] == 0x7F;
    safe += valid && !control ? text.substr(0, size) : replacement;
    text.remove_prefix(size);
  }
  return escapeInvisible(safe);
}

std::string escapeInvisible(std::string_view text) {
  static const Regex invisible(
      "\xC2[\x80-\x9F]|\xD8\x9C|\xE2\x80[\x8E\x8F\xA8-\xAE]|\xE2\x81[\xA6-\xA9]");
  std::string shown;
  while (const Match match = invisible.search(text)) {
    const auto *bytes = reinterpret_cast<const llvm::UTF8 *>(match[0].data());
    llvm::UTF32 code = 0;
    llvm::convertUTF8Sequence(&bytes, bytes + match[0].size(), &code, llvm::strictConversion);
    const size_t start = match[0].data() - text.data();
    shown += fmt::format("{}\\u{:04X}", text.substr(0, start), code);
    text.remove_prefix(start + match[0].size());
  }
  return shown += text;
}

std::string shorten(std::string_view text, size_t limit) {
  if (text.size() <= limit)
    return std::string(text);
  size_t end = limit < 3 ? 0 : limit - 3;
  while (end > 0 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80)
    --end;
  return std::string(text.substr(0, end)) + "...";
}

std::string wrap(std::string_view text, size_t width, size_t indent) {
  Strings lines;
  for (const std::string &word : split(text, " ")) {
    if (lines.empty() || lines.back().size() + 1 + word.size() > width)
      lines.push_back(std::string(indent, ' ') + word);
    else
      lines.back() += " " + word;
  }
  return join(lines, "\n") + "\n";
}

// llvm::sys::printArg leaves backticks, semicolons and globs for the shell to act on.
std::string shellJoin(const Strings &arguments) {
  Strings quoted;
  for (const std::string &argument : arguments) {
    const bool plain = !argument.empty() && std::ranges::all_of(argument, [](char c) {
      return isWordCharacter(c) || std::string_view("%+,-./:=@").find(c) != std::string_view::npos;
    });
    quoted.push_back(plain ? argument : fmt::format("'{}'", replaceAll(argument, "'", "'\\''")));
  }
  return join(quoted, " ");
}

std::string countOf(size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string formatNumber(double number) {
  return std::abs(number) >= 100 ? fmt::format("{:.0f}", number) : fmt::format("{:.3g}", number);
}

std::string formatDuration(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 10)
    return fmt::format("{:.1f}s", seconds);
  if (whole < 60)
    return fmt::format("{}s", whole);
  if (whole < 3600)
    return fmt::format("{}m{:02}s", whole / 60, whole % 60);
  return fmt::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
}

std::string formatTime(std::int64_t secondsSince1970) {
  std::tm time = {};
  gmtime_r(&secondsSince1970, &time);
  return fmt::format("{}-{:02}-{:02} {:02}:{:02} UTC", 1900 + time.tm_year, 1 + time.tm_mon,
                     time.tm_mday, time.tm_hour, time.tm_min);
}

std::string formatSize(std::uintmax_t bytes) {
  const auto size = static_cast<double>(bytes);
  if (size < 1e6)
    return fmt::format("{:.0f} kB", size / 1e3);
  return size < 1e9 ? fmt::format("{:.1f} MB", size / 1e6) : fmt::format("{:.1f} GB", size / 1e9);
}

std::string shortId(std::string_view commit) { return std::string(commit.substr(0, 12)); }

} // namespace culprit
