#pragma once

#include "git/CommitRange.h"
#include "locate/Mapper.h"
#include "triage/Ends.h"

namespace culprit {

/// Fills in what reading alone can say of a report's failures. `tree` and `range` may be null.
/// `pinned` is a text that stands in for the first failure's test.
void analyse(const Context &context, const Tree *tree, const CommitRange *range, Report &report,
             const std::optional<std::string> &pinned = std::nullopt);

/// The same, with as much of the tree and the range as the checkout has, if there is a checkout.
void analyseWithWhatThereIs(const Context &context, const Ends &options, Report &report);

} // namespace culprit
