#pragma once

#include "log/Collector.h"

namespace culprit {

/// Reads plain text: divides it into the blocks of failed tests and build commands, and gives the
/// lines between them to the envelopes. A text that may be `pasted` is searched for lost line ends.
void scanText(const ByteSource &source, bool webPage, Collector &collector, bool pasted = false);
/// Reads the output of one test whose name and result are known.
void scanTestOutput(const std::string &test, const std::string &code, std::string_view output,
                    Collector &collector, bool complete = true);

} // namespace culprit
