#pragma once

#include "build/Recipe.h"
#include "check/CheckReport.h"
#include "triage/Context.h"

namespace culprit {

/// `culprit check --help` says what each of these means.
struct CheckOptions {
  std::string revision;
  std::string base;
  std::string buildDirectory;
  bool noBuild = false;
  bool prePush = false;
  double budgetMinutes = 5;
  BuildOptions build;
};

/// The failures that bots would have once the change is merged, each with its verdict, and what
/// was checked to find them.
CheckReport checkChange(const Context &context, const CheckOptions &options);

} // namespace culprit
