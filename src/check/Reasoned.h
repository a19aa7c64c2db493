#pragma once

#include "check/ChangeTrials.h"

namespace culprit {

// Findings that follow from reading. Each names the commit from which on it holds.

/// For a test that generates code for a back end which nothing makes lit require.
std::optional<Finding> findMissingRequires(const LitTest &test, const Change &change,
                                           const Context &context);

/// For those of the compiled files that use a library which their own does not link.
std::vector<Finding> findMissingLinks(const Strings &compiled, ChangeTrials &trials);

} // namespace culprit
