#pragma once

#include "locate/LitTest.h"
#include "locate/Trace.h"

namespace culprit {

/// Whether an edit to a .td file seems to touch only selection patterns, so that TableGen's other
/// outputs stay as they are. It is a guess, so it may exclude no commit.
bool editsOnlyPatterns(const std::string &before, const std::string &after);
bool editsOnlyPatterns(const Repository &repository, const FileChange &change);

/// No trace shows a table, so an edit to one counts unless the file is named for a back end that
/// the test leaves idle, or only patterns change and the test selects no instructions.
bool usesTable(const LitTest &test, const Trace &trace, const Rules &rules, const std::string &path,
               bool onlyPatterns);

} // namespace culprit
