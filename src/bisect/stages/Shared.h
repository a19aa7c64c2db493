#pragma once

#include "bisect/Stages.h"

namespace culprit {

/// Another test's proof, if it holds for this one: both sides pass a control, and the failure is
/// there before each later commit that this test reaches. Otherwise null.
std::shared_ptr<Searched> shareProof(const Case &at, const RangeTrials &trials,
                                     const SearchResult &proven);

/// A test of the log that is among those which the commit also breaks will get its verdict. So this
/// keeps only those that show the log's own failure, and pass a control.
void confirmOtherFailures(const Case &at, Verdict &verdict);

} // namespace culprit
