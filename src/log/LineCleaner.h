#pragma once

#include "log/RawLines.h"
#include "text/Regex.h"

#include <optional>

namespace culprit {

/// Undoes what saving and pasting do to a line: colours, quoting, timestamps, entities,
/// no-break spaces and indentation.
class LineCleaner {
public:
  /// In a saved web page, the page's own tags are dropped too.
  explicit LineCleaner(bool webPage = false) : webPage(webPage) {}

  /// The result is valid until the next call.
  std::string_view clean(const RawLine &raw);
  /// Takes whatever precedes a well-known line of lit's or Ninja's for a prefix of every line.
  /// Returns the line without it.
  std::string_view learnPrefix(std::string_view cleaned);

private:
  std::string_view decode(std::string_view line);

  bool webPage;
  std::string buffer;
  std::optional<Regex> learned;
  int prefixesLearned = 0;
};

} // namespace culprit
