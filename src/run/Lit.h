#pragma once

#include "build/Builder.h"

namespace culprit {

struct LitRun {
  RunResult result;
  /// What lit recorded of the test's commands.
  std::string output;
};

struct LitRequest {
  /// The lit program, and any arguments before the test.
  Strings command;
  fs::path test;
  double timeoutSeconds = 0;
  /// Makes every FileCheck print all of its input, whether or not it matches.
  bool dumpInputs = false;
};

/// lit's exit status misleads, so this reads its result file.
LitRun runLit(const LitRequest &request, const BuildSite &site, const Rules &rules);

/// lit does not quote the paths that it substitutes, so below a folder with a space most tests fail
/// at every commit. Throws Error for such a `test`.
void refuseSpaces(const fs::path &folder, std::string_view test, std::string_view wayOut);

/// The build's own lit, the user's choice, or an installed one. Throws Error where there is none.
Strings findLit(const fs::path &build, const std::string &chosen);
/// The folders of Debian's LLVM packages, newest first.
std::vector<fs::path> installedLlvmRoots();

} // namespace culprit
