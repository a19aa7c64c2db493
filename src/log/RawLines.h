#pragma once

#include "culprit/support/ByteSource.h"

namespace culprit {

struct RawLine {
  std::string_view text;
  /// False where the input stops in the middle of it.
  bool ended = true;
  /// Known to have no escape, ampersand, tab or no-break space, which spares searching it for each.
  bool plain = false;
};

/// Calls `onLine` for each line, whichever of LF, CRLF and CR ends it. Returns whether any line was
/// too long to keep whole.
bool forEachLine(const ByteSource &source, const std::function<void(const RawLine &)> &onLine);

} // namespace culprit
