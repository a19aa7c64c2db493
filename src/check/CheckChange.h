#pragma once

#include "build/Recipe.h"
#include "culprit/model/Report.h"
#include "triage/Context.h"

namespace culprit {

/// `culprit check --help` says what each of these means.
struct CheckOptions {
  std::string revision = "HEAD";
  std::string base;
  std::string buildDirectory;
  BuildOptions build;
};

/// The failures that bots would have once the change is merged, each with its verdict.
Report checkChange(const Context &context, const CheckOptions &options);

} // namespace culprit
