#pragma once

#include "explain/Explain.h"

namespace culprit {

/// A change to the bad end that has been built and run there, or else why there is none.
struct Remedy {
  Overlay files;
  /// A whole sentence.
  std::string whyNone;
};

/// Whether `passing` passes and `failing` fails, in turns and now.
bool makesTheDifference(const Blame &blame, const Trial &passing, const Trial &failing);

/// Runs `failing`, which is of the bad end, with and without the edit. `what` names that in the
/// reason for a failure, as in "the added RUN line".
Remedy prove(const Blame &blame, const Trial &failing, const Edit &edit, std::string_view what);

/// The test's file in `trial`, with a directive such as "REQUIRES: asserts" above its RUN lines.
Overlay withDirective(const Blame &blame, const Trial &trial, const std::string &directive);

Overlay withDirective(const LitTest &test, const Tree &tree, const std::string &directive);

/// Gives the explanation the patch, which is also saved in `folder`, or the reason why there is
/// none.
void savePatch(const Remedy &remedy, const Tree &base, const std::string &guilty,
               const fs::path &folder, Explanation &explanation);

/// What stands before the test's first "RUN:", such as "; ".
std::string commentMarkOf(const LitTest &test);

} // namespace culprit
