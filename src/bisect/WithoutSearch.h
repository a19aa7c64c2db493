#pragma once

#include "bisect/BisectOptions.h"
#include "git/CommitRange.h"

namespace culprit {

/// The verdict that the history gave the finding, if that answers the question; or one that says
/// that the test needs hardware which is not here.
std::optional<Verdict> verdictWithoutSearch(const Finding &finding, const BisectOptions &options,
                                            const CommitRange &range, const Rules &rules);

} // namespace culprit
