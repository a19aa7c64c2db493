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

} // namespace culprit
