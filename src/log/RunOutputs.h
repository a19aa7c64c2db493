#pragma once

#include "rules/Rules.h"

namespace culprit {

struct RunOutput {
  std::string command;
  /// What FileCheck was given, where it dumped that; otherwise what the commands printed.
  std::string text;
};

/// Divides a test's output by RUN line.
std::vector<RunOutput> outputsByRunLine(std::string_view litOutput, const Rules &rules);

} // namespace culprit
