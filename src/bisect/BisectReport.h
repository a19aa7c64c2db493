#pragma once

#include "bisect/BisectOptions.h"

namespace culprit {

/// Gives the report's failures their verdicts, between its origin's ends or those that the options
/// name. Returns whether each got an answer.
bool bisectReport(const Context &context, const BisectOptions &given, Report &report);

/// The same for one test and the options' toolchains. It needs no repository.
bool bisectToolchains(const Context &context, const BisectOptions &options, Report &report);

} // namespace culprit
