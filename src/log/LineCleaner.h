#pragma once

#include "culprit/support/ByteSource.h"
#include "support/Regex.h"

#include <optional>

namespace culprit {

/// Undoes what saving and pasting do to a line: colours, quoting, timestamps, entities and
/// indentation.
class LineCleaner {
public:
  /// In a saved web page, the page's own tags are dropped too.
  explicit LineCleaner(bool webPage = false) : webPage(webPage) {}

  /// The result is valid until the next call.
  std::string_view clean(std::string_view line);
  /// Takes whatever precedes a well-known line of lit's or Ninja's for a prefix of every line.
  /// Returns the line without it.
  std::string_view learnPrefix(std::string_view cleaned);

private:
  bool webPage;
  std::string buffer;
  std::optional<Regex> learned;
  int prefixesLearned = 0;
};

/// Calls `onLine(line, ended)` for each line, whichever of LF, CRLF and CR ends it. No-break spaces
/// become plain ones. Returns whether any line was too long to keep whole.
bool forEachLine(const ByteSource &source,
                 const std::function<void(std::string_view, bool)> &onLine);

} // namespace culprit
