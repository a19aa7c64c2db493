#pragma once

#include "log/Markers.h"
#include "model/TestResults.h"
#include "text/Text.h"

#include <set>

namespace culprit {

/// How far the build and its tests got. A log without a failure may just have been cut short.
class RunProgress {
public:
  enum class Ending : std::uint8_t { Unknown, Early, Built, Tested };

  /// Only the results of these tests are kept, since a log may name a hundred thousand.
  void watch(const Strings &tests);
  /// Takes each line that is not part of a test's output.
  void read(std::string_view line, Marker::Type type);
  /// For result files, which have no lines. `code` is lit's.
  void addResult(std::string_view test, std::string_view code);
  void endResultFile();

  Ending ending() const;
  const TestCounts &counts() const { return counted; }
  /// Of the watched tests that the log says anything of.
  TestResults results() const;

private:
  void readResult(std::string_view line);
  void readSummary(std::string_view line);

  std::map<std::string, std::pair<std::string, TestResult>> watched;
  std::set<std::string, std::less<>> suitesWithPasses;
  TestCounts counted;
  /// The last line of Ninja's or make's, unless tests have run since.
  std::string buildLine;
  /// The code of the closing list that is being read.
  std::string_view listed;
  bool testing = false;
  bool inSummary = false;
  /// lit was stopped, or told to run only some of the tests.
  bool partial = false;
};

} // namespace culprit
