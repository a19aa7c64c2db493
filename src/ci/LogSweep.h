#pragma once

#include "ci/SweepRecord.h"
#include "log/LogReader.h"

namespace culprit {

/// The full hash of a commit that the checkout has.
using ResolveRevision = std::function<std::optional<std::string>(const std::string &)>;

/// Records the logs and artifacts below a folder, or one such file. docs/nightly.md says how they
/// become builders and builds. Throws Error where the path does not exist.
void sweepLogs(const fs::path &path, const Rules &rules, const ResolveRevision &resolve,
               SweepRecord &record);

/// Records a log that was fetched from `url` as the one build of a builder of its own.
void recordFetchedLog(const std::string &url, const ParsedLog &log, const Rules &rules,
                      SweepRecord &record);

} // namespace culprit
