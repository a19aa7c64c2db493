#include "log/RawLines.h"

#include "log/Limits.h"

#include <algorithm>
#include <array>

namespace culprit {
namespace {

/// Finds any of a few bytes. One long search for each is far faster than one in every line.
template <char... Bytes> class Lookahead {
public:
  explicit Lookahead(std::string_view chunk) : chunk(chunk), found{chunk.find(Bytes)...} {}

  /// `start` must never go back.
  size_t firstFrom(size_t start) {
    size_t first = std::string_view::npos;
    for (size_t index = 0; index < bytes.size(); ++index) {
      if (found[index] < start)
        found[index] = chunk.find(bytes[index], start);
      first = std::min(first, found[index]);
    }
    return first;
  }

private:
  static constexpr std::array bytes = {Bytes...};
  std::string_view chunk;
  std::array<size_t, bytes.size()> found;
};

} // namespace

bool forEachLine(const ByteSource &source, const std::function<void(const RawLine &)> &onLine) {
  std::string partial;
  bool tooLong = false;
  bool afterReturn = false;
  const auto keep = [&](std::string_view piece) {
    const size_t room = limits::lineLength - partial.size();
    tooLong |= piece.size() > room;
    partial += piece.substr(0, room);
  };
  for (std::string_view chunk = source(); !chunk.empty(); chunk = source()) {
    Lookahead<'\n', '\r'> ends(chunk);
    Lookahead<'\x1b', '&', '\t', '\xA0'> oddities(chunk);
    size_t start = 0;
    for (size_t end = ends.firstFrom(start); end != std::string_view::npos;
         end = ends.firstFrom(start)) {
      RawLine line = {chunk.substr(start, end - start), true, oddities.firstFrom(start) > end};
      if (!partial.empty()) {
        keep(line.text);
        line = {partial};
      }
      // CRLF is one line end, and so is the CR CR LF of a file converted twice.
      if (!line.text.empty() || !afterReturn)
        onLine(line);
      partial.clear();
      afterReturn = chunk[end] == '\r';
      start = end + 1;
    }
    keep(chunk.substr(start));
  }
  if (!partial.empty())
    onLine({partial, false});
  return tooLong;
}

} // namespace culprit
