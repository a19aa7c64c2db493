#pragma once

#include "run/Lit.h"

namespace culprit {

/// Runs a test of the checkout with tools that are ready: those in the build folder, or installed
/// ones.
struct TestRunner {
  const BuildSite &site;
  const Recipe &recipe;
  const Rules &rules;
  /// The build's programs by file name, among which a unit test's is looked for.
  std::map<std::string, std::string> programs;
  /// A bin folder to use instead of the build.
  fs::path installed;

  /// Starts from a clean Output/, into which `seed`'s files are copied if it is given. With
  /// `capture`, the result has all that FileCheck was given, and what the test left in Output/.
  RunResult run(const Check &check, bool capture = false, const fs::path &seed = {}) const;
  /// Runs lit tests of one folder for a short while. Returns whether each that ended has passed.
  std::map<std::string, bool> runTogether(const Strings &tests) const;
  /// The folder in which lit keeps the test's temporary files.
  fs::path outputDirectory(const Check &check) const;

private:
  /// The nearest folder above the test that has a lit configuration.
  std::string suiteRootOf(const std::string &test) const;
  /// The test's path as lit wants it: below the build's own configuration, where there is one.
  fs::path pathForLit(const std::string &test) const;
  void clearOutput(const Check &check) const;
  RunResult runUnitTest(const Check &check) const;
};

} // namespace culprit
