#pragma once

#include "ci/GitHub.h"
#include "log/LogReader.h"

namespace culprit {

struct GitHubReport {
  ParsedLog log;
  /// The text is llvm-ci's own, so its link to Buildbot can be followed unasked.
  bool fromBuildbot = false;
  /// Those of `log.notices` that say which comment was read. They still hold when the linked build
  /// replaces the log.
  Strings commentNotices;
};

/// Reads what a pull request, comment, run or job says has failed. `api` may be empty for
/// github.com. Job logs are kept below `workDirectory`.
GitHubReport readGitHubUrl(const GitHubUrl &url, const std::string &api,
                           const fs::path &workDirectory, const Rules &rules);

} // namespace culprit
