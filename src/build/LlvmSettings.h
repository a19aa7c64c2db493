#pragma once

#include "build/Check.h"
#include "culprit/model/Origin.h"
#include "locate/LitTest.h"

namespace culprit {

/// A check, with its test if it is a lit test.
using CheckedTest = std::pair<Check, LitTest>;

/// The CMake settings for llvm-project: the bot's where they are known, and otherwise the smallest
/// build that can run the checks. `tree` may be null.
Strings llvmSettings(const std::vector<CheckedTest> &checks, const BotConfiguration &bot,
                     const Tree *tree, const Rules &rules);

/// Whether every check is of a runtime, such as compiler-rt or libc++.
bool areOfRuntimes(const std::vector<CheckedTest> &checks, const Tree *tree, const Rules &rules);
/// The settings for a build of runtimes/ that has those.
Strings runtimeSettings(const std::vector<CheckedTest> &checks, const BotConfiguration &bot,
                        const Tree *tree, const Rules &rules);

/// Null for a machine that LLVM has no back end for.
const Backend *backendOfThisMachine(const Rules &rules);

} // namespace culprit
