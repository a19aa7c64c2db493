#pragma once

#include "report/Checkup.h"
#include "triage/Context.h"

namespace culprit {

/// Checks this machine and the checkout for what a bisection needs.
std::vector<Checkup> checkMachine(const Context &context, const std::string &githubApi);

} // namespace culprit
