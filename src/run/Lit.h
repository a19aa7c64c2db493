#pragma once

#include "build/Builder.h"

namespace culprit {

/// Set for lit, which does not pass it on to tests. So a program can tell which of the two ran it.
constexpr auto inLitVariable = "CULPRIT_LIT_IS_STARTING";

struct LitRequest {
  /// The lit program, and any arguments before the test.
  Strings command;
  fs::path test;
  double timeoutSeconds = 0;
  /// Makes every FileCheck print all of its input, whether or not it matches.
  bool dumpInputs = false;
};

/// lit's exit status misleads, so this reads its result file.
RunResult runLit(const LitRequest &request, const BuildSite &site, const Rules &rules);

/// By its path in its suite, whether each test passed. Those that do not end within `seconds` are
/// left out.
std::map<std::string, bool> runLitOnMany(const Strings &command, const Strings &tests, int seconds,
                                         const BuildSite &site);

/// The same, with lit's own code for each test, such as "XFAIL".
std::map<std::string, std::string> litCodesOf(const Strings &command, const Strings &tests,
                                              int seconds, const BuildSite &site);

/// lit does not quote the paths that it substitutes, so below a folder with a space most tests fail
/// at every commit. Throws Error for such a `test`.
void refuseSpaces(const fs::path &folder, std::string_view test, std::string_view wayOut);

/// The build's own lit, the user's choice, or an installed one. Throws Error where there is none.
Strings findLit(const fs::path &build, const std::string &chosen);
/// The folders of Debian's LLVM packages, newest first.
std::vector<fs::path> installedLlvmRoots();

} // namespace culprit
