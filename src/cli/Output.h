#pragma once

#include "culprit/report/Render.h"

namespace culprit {

namespace exitStatus {
constexpr int answered = 0;
constexpr int undecided = 1;
constexpr int badInput = 2;
// What `git bisect run` understands.
constexpr int good = 0;
constexpr int bad = 1;
constexpr int skip = 125;
constexpr int abortBisection = 128;
} // namespace exitStatus

/// `name` is the value of --format.
ReportFormat formatNamed(std::string_view name);

/// Writes a report to standard output. Throws Error where that fails.
void print(std::string_view text);

/// Throws Error where standard output is closed. The next file to be opened would take its place.
void requireStandardStreams();

} // namespace culprit
