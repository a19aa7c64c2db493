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

/// `culprit probe --help` says what each means.
struct ProbeOptions {
  InputOptions input;
  Strings tests;
  BuildOptions build;
  std::string buildDirectory;
  int runs = 0;
};

/// Runs one trial: the user's checkout as it stands. With --runs it is a worker instead, runs what
/// the request asks for, and passes each run's line to `print`.
Outcome probe(const Context &context, const ProbeOptions &options,
              const std::function<void(std::string_view)> &print);

} // namespace culprit
