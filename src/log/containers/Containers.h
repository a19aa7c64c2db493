#pragma once

#include "log/Collector.h"

namespace culprit {

/// A file format that holds logs or test results.
struct Container {
  /// Decides from the first few kilobytes.
  bool (*recognises)(std::string_view head);
  /// `depth` counts the containers around this one.
  void (*read)(const ByteSource &source, Collector &collector, int depth);
};

extern const Container archiveContainer;
extern const Container unicodeContainer;
extern const Container mailContainer;
extern const Container junitContainer;
extern const Container litJsonContainer;
extern const Container ownReportContainer;

/// Reads `source` as whichever container it is, or else as text.
void readAnyContainer(const ByteSource &source, Collector &collector, int depth);

} // namespace culprit
