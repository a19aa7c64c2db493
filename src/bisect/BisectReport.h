#pragma once

#include "bisect/BisectOptions.h"

namespace culprit {

struct Bisected {
  Report report;
  /// Each failure that was searched got an answer.
  bool isAnswered = true;
};

/// Gives the report's failures their verdicts, between its origin's ends or those that the options
/// name.
Bisected bisectReport(const Context &context, const BisectOptions &given, Report report);

/// The same for one test and the options' toolchains. It needs no repository.
Bisected bisectToolchains(const Context &context, const BisectOptions &options, Report report);

} // namespace culprit
