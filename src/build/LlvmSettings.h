#pragma once

#include "build/Needs.h"
#include "culprit/model/Origin.h"

namespace culprit {

/// The CMake settings for llvm-project: the bot's where they are known, and otherwise the smallest
/// build that can run the checks. `tree` may be null.
Strings llvmSettings(const std::vector<Needs> &checks, const BotConfiguration &bot,
                     const Tree *tree, const Rules &rules);

/// Whether every check is of a runtime, such as compiler-rt or libc++.
bool areOfRuntimes(const std::vector<Needs> &checks, const Tree *tree, const Rules &rules);
/// The settings for a build of runtimes/ that has those.
Strings runtimeSettings(const std::vector<Needs> &checks, const BotConfiguration &bot,
                        const Tree *tree, const Rules &rules);

/// Null for a machine that LLVM has no back end for.
const Backend *backendOfThisMachine(const Rules &rules);

} // namespace culprit
