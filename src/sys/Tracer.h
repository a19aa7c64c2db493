#pragma once

#include "sys/Files.h"

namespace culprit {

/// Asks which functions a command and its children enter. It takes no rebuild: each function gets a
/// breakpoint that is removed at its first hit.
struct Tracing {
  /// Only the programs and shared libraries below this folder count.
  fs::path programs;
  /// Gets a line for each of their functions: its symbol, after "+" if it ran and "-" if not. It is
  /// empty or missing where the system forbids ptrace, or is not x86-64.
  fs::path file;
};

/// For a child that is about to execute its command. Returns in a new process that is traced, while
/// the calling one traces it and then exits as it did.
void continueTraced(const Tracing &tracing);

} // namespace culprit
