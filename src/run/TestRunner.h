#pragma once

#include "locate/Trace.h"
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

/// Runs a lit test with the tools of a build folder, in which nothing is written. Throws Error
/// where the folder has none. Says why, and returns an empty trace, where the test cannot be
/// traced.
Trace traceTest(const fs::path &test, const fs::path &build, const Rules &rules);

/// Runs the --prebuilt command. Returns the bin folder that it supplies, or "" where it declines.
fs::path askForTools(const BuildOptions &options, const std::string &commit, const BuildSite &site);

/// `directory`, or its bin/ folder if it has one.
fs::path binFolderOf(const fs::path &directory);

/// Runs a lit test against a folder of tools, with a configuration of culprit's own in place of
/// the one that a build would generate.
RunResult runStandalone(const fs::path &tools, const fs::path &test, const BuildOptions &options,
                        bool dumpInputs, const BuildSite &site, const Rules &rules);
fs::path standaloneOutputDirectory(const BuildSite &site);

} // namespace culprit
