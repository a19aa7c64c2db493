#pragma once

#include "check/Compiling.h"

namespace culprit {

/// Runs the tests that the change did not edit, best first, until it is blamed for one or
/// `seconds` are spent. Looking into a failure is never cut short. `built` is null for a change
/// that has no code.
void runOtherTests(const Built *built, double seconds, ChangeTrials &trials, Account &account);

} // namespace culprit
