#pragma once

#include "culprit/model/Failure.h"
#include "culprit/model/Origin.h"
#include "culprit/support/ByteSource.h"
#include "log/RunProgress.h"
#include "rules/Rules.h"

#include <optional>

namespace culprit {

struct ParsedLog {
  Origin origin;
  std::vector<Failure> failures;
  /// What was cut or left out.
  Strings notices;
  /// The arguments of the last cmake command that configured a build before the first failure.
  Strings cmakeCommand;
  /// Those of the first such command, where there were several.
  Strings firstCMakeCommand;
  /// What the log shows of the machine; see BotConfiguration for the families.
  std::string hostTriple;
  std::string compiler;
  std::string linker;
  /// False where nothing looked like the output of a build or of tests.
  bool recognised = false;
  /// Some failure's output, or the log itself, is incomplete.
  bool cut = false;
  RunProgress progress;
  /// The first line that calls itself an error, of a program that culprit does not know.
  std::optional<Failure> bareError;
  /// Where there is no failure, the number that the text says got worse, as --measure names it.
  std::string measure;

  /// For a text that a person has brought as a failure, and that shows nothing better.
  void acceptBareError();
};

/// Turns logs into failures. Several logs of one build may be read in turn; a failure that they
/// repeat is kept once.
class LogReader {
public:
  /// Paths below `sourceRoot`, where it is known, are made relative to it.
  explicit LogReader(const Rules &rules, const std::string &sourceRoot = "");
  ~LogReader();

  /// Before reading: has `progress` keep the results of these tests.
  void watch(const Strings &tests);
  /// Throws Error for a damaged or oversized container.
  void read(const ByteSource &source);
  /// Reads one test's output, as lit's result files hold it. `code` is lit's, such as "FAIL".
  void readTest(const std::string &test, const std::string &code, std::string_view output);
  ParsedLog finish();

private:
  struct State;
  std::unique_ptr<State> state;
};

ParsedLog parseLog(std::string_view text, const Rules &rules, const std::string &sourceRoot = "");

} // namespace culprit
