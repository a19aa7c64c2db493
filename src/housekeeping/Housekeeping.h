#pragma once

#include "report/Document.h"
#include "triage/Context.h"

#include <functional>

namespace culprit {

/// Checks this machine and the checkout for what a bisection needs.
std::vector<Checkup> checkMachine(const Context &context, const std::string &githubApi);

/// What to remove. With none of them, sizes are only shown.
struct CleanOptions {
  bool builds = false;
  bool caches = false;
  bool all = false;
};

/// Passes a line for each thing that is stored to `print`.
void clean(const Context &context, const CleanOptions &options,
           const std::function<void(std::string_view)> &print);

/// Removes what can be made again, least recently used first, until that takes no more room than
/// this.
void trimWorkDirectory(const Context &context, std::uintmax_t mostBytes);

} // namespace culprit
