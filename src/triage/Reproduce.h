#pragma once

#include "culprit/model/Origin.h"
#include "locate/LitTest.h"
#include "run/Check.h"

namespace culprit {

/// A shell command that reproduces the failure from the top of a checkout, or "". Without a tree,
/// the checkout is taken to be llvm-project.
std::string reproductionCommand(const Failure &failure, const LitTest &test,
                                const BotConfiguration &bot, const Tree *tree, const Rules &rules);

} // namespace culprit
