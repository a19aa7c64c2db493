#pragma once

#include "bisect/Stages.h"

namespace culprit {

/// Another test's proof, if it holds for this one: both sides pass a control, and the failure is
/// there before each later commit that this test reaches. Otherwise null.
std::shared_ptr<Searched> shareProof(const Case &at, const RangeTrials &trials,
                                     const SearchResult &proven);

} // namespace culprit
