#pragma once

#include "culprit/model/Report.h"
#include "triage/Context.h"

namespace culprit {

// `database` is the value of --db.

/// Gives each failure what the nightly history, if there is one, knows of it. With --db, that
/// includes a guilty commit.
void recall(const Context &context, const std::string &database, Report &report);
/// The problems that these tests have had.
Report historyOf(const Context &context, const std::string &database, const Strings &tests);

/// The history's file. Throws Error where there is none.
fs::path requireHistory(const Context &context, const std::string &database);

/// Makes a stored verdict speak of today: whether its commit has been reverted, and whether its
/// advice is still needed. None of that is stored.
void bringUpToDate(const Context &context, Finding &finding);

/// The history's file, which need not exist. One that is still in the cache is first moved to the
/// data directory, unless a nightly run is using it.
fs::path locateHistory(const Context &context, const std::string &database);
/// The same, but it waits for such a run to end.
fs::path awaitHistory(const Context &context, const std::string &database);
/// The file that a nightly run locks, by whichever name it knows the history.
fs::path lockOfHistory(const fs::path &history);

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
