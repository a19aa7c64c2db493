#pragma once

#include "build/Recipe.h"
#include "triage/Intake.h"

namespace culprit {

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
