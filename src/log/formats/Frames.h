#pragma once

#include "culprit/model/Failure.h"
#include "log/Paths.h"

#include <optional>

namespace culprit {

/// One line of a stack trace, whoever printed it.
struct RawFrame {
  Frame frame;
  /// The library or program, where the trace names one.
  std::string module;
  /// Its place in the trace, where the trace counts its frames.
  std::optional<int> number;
};

/// The frame on line `index`, with the place that some printers put on the line after it.
std::optional<RawFrame> frameAt(const Strings &lines, size_t index, const LogContext &context);
/// Whether the frame's function or library is one of llvm-project's, or of a compiler that
/// is built on it.
bool isInLlvm(const RawFrame &raw);

} // namespace culprit
