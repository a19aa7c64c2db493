#pragma once

#include "check/ChangeTrials.h"
#include "locate/MapArguments.h"

namespace culprit {

/// Every lit test of the user's build that the change did not edit but may break, by how likely
/// it is to notice. It maps changed files for about `seconds`, the most changed first.
RankedTests rankUneditedTests(const Change &change, const UserBuild &user, const Context &context,
                              double seconds);

/// Splits the tests into groups, best first, by what a trace of one test of each folder runs of the
/// change. It traces for about `seconds`.
std::vector<Strings> groupByTraces(const Strings &tests, ChangeTrials &trials, double seconds);

} // namespace culprit
