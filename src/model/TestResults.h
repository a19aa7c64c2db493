#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace culprit {

/// What a log says of one test. The history stores these numbers.
enum class TestResult : std::uint8_t {
  Unnamed = 0,
  Passed = 1,
  Failed = 2,
  ExpectedToFail = 3,
  Unsupported = 4,
  /// The log names each test of its suite, and not this one.
  Absent = 5,
};

/// By lit's name for the test.
using TestResults = std::map<std::string, TestResult>;

/// The sum of a log's lit summaries. All are 0 where none was read.
struct TestCounts {
  int runs = 0;
  int found = 0;
  /// Unsupported, skipped or expected to fail.
  int disabled = 0;
};

} // namespace culprit
