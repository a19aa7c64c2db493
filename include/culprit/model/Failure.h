#pragma once

#include "culprit/model/Signature.h"

#include <cstdint>
#include <string>
#include <vector>

namespace culprit {

enum class FailureKind : std::uint8_t {
  FileCheck,
  ExitCode,
  Crash,
  Sanitizer,
  Timeout,
  XPass,
  Unresolved,
  UnitTest,
  Compile,
  Link,
  TableGen,
  Configure,
  Infra,
  Unknown,
  /// Nothing fails, but a number has got worse.
  Measure,
};

/// The kind's name in JSON.
std::string_view nameOf(FailureKind kind);

struct Frame {
  std::string function;
  std::string file;
  int line = 0;
};

/// One thing that went wrong. A field that the log does not give is empty or 0.
struct Failure {
  FailureKind kind = FailureKind::Unknown;
  /// lit's name for it: "Suite :: path".
  std::string test;
  /// The first error's own location, relative to the repository where that can be told.
  std::string file;
  int line = 0;
  /// Undefined or duplicate symbols, demangled.
  std::vector<std::string> symbols;
  /// The build output that failed.
  std::string target;
  Signature signature;

  std::string message;
  /// The CHECK line that failed, and the output line nearest to it.
  std::string expected;
  std::string actual;
  /// The RUN line that failed: its line in the test, and its text after lit's substitutions.
  int runLine = 0;
  std::string command;
  std::string pass;
  /// Innermost first, without the frames that every crash has.
  std::vector<Frame> frames;
  /// The Google Test case, as "Suite.Case".
  std::string unitTest;
  /// Sources and libraries that the linker names as using or defining `symbols`.
  std::vector<std::string> objects;
  /// What the CI system itself says about it, such as "already failing at the base commit".
  std::string note;
  /// The log shows only part of this failure's output.
  bool cut = false;

  bool isBuildFailure() const { return test.empty() && (!target.empty() || isBuildKind()); }
  /// The test, else the target, else the file.
  std::string title() const;

private:
  bool isBuildKind() const {
    return kind >= FailureKind::Compile && kind <= FailureKind::Configure;
  }
};

/// Indices of `signatures`, grouped by shared cause, in order of first appearance.
std::vector<std::vector<size_t>> groupByCause(const std::vector<Signature> &signatures);

} // namespace culprit
