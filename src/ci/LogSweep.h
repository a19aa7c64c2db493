#pragma once

#include "ci/SweepRecord.h"
#include "git/Repository.h"
#include "log/LogReader.h"

namespace culprit {

/// Records the logs and artifacts below a folder, or one such file. docs/nightly.md says how they
/// become builders and builds. Throws Error where the path does not exist.
void sweepLogs(const fs::path &path, const Rules &rules, const std::optional<Repository> &checkout,
               SweepRecord &record);

/// Records a log that was fetched from `url` as the one build of a builder of its own.
void recordFetchedLog(const std::string &url, const ParsedLog &log, const Rules &rules,
                      SweepRecord &record);

} // namespace culprit
