#pragma once

#include "triage/Context.h"

namespace culprit {

// `database` is the value of --db.

/// The history's file, which need not exist. One that is still in the cache is first moved to the
/// data directory, unless a nightly run is using it.
fs::path locateHistory(const Context &context, const std::string &database);
/// The same, but it waits for such a run to end.
fs::path awaitHistory(const Context &context, const std::string &database);
/// The file that a nightly run locks, by whichever name it knows the history.
fs::path lockOfHistory(const fs::path &history);

} // namespace culprit
