#pragma once

#include "triage/Context.h"

namespace culprit {

/// `culprit mark --help` says what each of these means.
struct MarkOptions {
  int problem = 0;
  std::string acknowledge;
  std::string muteUntil;
  std::string culprit;
  bool clear = false;
  std::string database;
};

/// Stores what an owner says of a problem, and returns a sentence on what now holds.
std::string markProblem(const Context &context, const MarkOptions &options);

} // namespace culprit
