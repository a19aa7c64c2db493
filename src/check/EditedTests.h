#pragma once

#include "check/ChangeTrials.h"
#include "check/CheckReport.h"

namespace culprit {

/// Runs every one of them as it is. A lit test is also run in the Output/ that its former text
/// leaves, and without the back ends that it names but does not require.
void runEditedTests(const std::vector<LitTest> &tests, const std::vector<Check> &unitTests,
                    ChangeTrials &trials, Account &account);

/// False where the build is of llvm/, and is not configured for the suite.
bool mayHaveSuite(const UserBuild &user, const Suite &suite);

} // namespace culprit
