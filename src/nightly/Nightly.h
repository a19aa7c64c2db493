#pragma once

#include "bisect/BisectOptions.h"
#include "ci/SweepOptions.h"

namespace culprit {

/// `culprit nightly --help` says what each means.
struct NightlyOptions {
  std::string master;
  SweepOptions sweep;
  Strings logs;
  std::string database;
  std::string out;
  /// In minutes.
  double bisectBudget = 120;
  std::string failOn = "never";
  int keepDays = 365;
  bool post = false;
  std::string githubApi;
  std::string githubRepository = "llvm/llvm-project";
  int mostComments = 5;
  SearchFlags search;
  BuildOptions build;
};

/// Sweeps, bisects and reports. What it finds counts as reported once `print` has returned.
/// Returns false where it was interrupted, or --fail-on applies.
bool runNight(const Context &context, const NightlyOptions &options,
              const std::function<void(const Report &)> &print);

} // namespace culprit
