#pragma once

#include "run/Lit.h"

namespace culprit {

/// Where a check runs, with tools that are ready: those in the build folder, or installed ones.
struct TestRunner {
  const BuildSite &site;
  const Recipe &recipe;
  const Rules &rules;
  /// The build's programs by file name, among which a unit test's is looked for.
  std::map<std::string, std::string> programs;
  /// A bin folder to use instead of the build.
  fs::path installed;

  /// The result is to have all that FileCheck was given, and what the test left in Output/.
  bool capture = false;
  /// A folder whose files are copied into the clean Output/ first, or an empty path.
  fs::path seed;

  /// The folder in which lit keeps the test's temporary files.
  fs::path outputDirectory(const std::string &test) const;
  void clearOutput(const std::string &test) const;
  /// The test's path as lit wants it: below the build's own configuration, where there is one.
  fs::path pathForLit(const std::string &test) const;
  /// The nearest folder above the test that has a lit configuration.
  std::string suiteRootOf(const std::string &test) const;
};

} // namespace culprit
