#pragma once

#include "locate/Mapper.h"
#include "run/Check.h"
#include "triage/Intake.h"

namespace culprit {

/// Fills in what reading alone can say of a report's failures. `tree` and `range` may be null.
/// `pinned` is a text that stands in for the first failure's test.
void analyse(const Context &context, const Tree *tree, const CommitRange *range, Report &report,
             const std::optional<std::string> &pinned = std::nullopt);

/// The same, with as much of the tree and the range as the checkout has, if there is a checkout.
void analyseWithWhatThereIs(const Context &context, const Ends &options, Report &report);

/// A shell command that reproduces the failure from the top of a checkout, or "". Without a tree,
/// the checkout is taken to be llvm-project.
std::string reproductionCommand(const Failure &failure, const LitTest &test,
                                const BotConfiguration &bot, const Tree *tree, const Rules &rules);

} // namespace culprit
