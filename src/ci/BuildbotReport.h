#pragma once

#include "ci/Buildbot.h"
#include "log/LogReader.h"
#include "model/SweptBuild.h"

namespace culprit {

/// What the user's repository says of revisions. Both are true of anything where there is none.
struct KnownRevisions {
  std::function<bool(const std::string &)> has = [](const std::string &) { return true; };
  /// False only where both are known and the first is no ancestor of the second.
  std::function<bool(const std::string &, const std::string &)> mayPrecede =
      [](const std::string &, const std::string &) { return true; };
};

/// The commit that a build tested, or "".
std::string revisionOf(const BotBuild &build, const KnownRevisions &known);

/// The failures in the full logs of a finished build's failed steps, or of just one step.
ParsedLog readBuild(Buildbot &master, const BotBuild &build, const Rules &rules,
                    std::optional<int> onlyStep = std::nullopt, const Strings &watched = {});
/// How far a red build got. A log that is not from Buildbot has no `steps`.
BuildReach reachOf(const std::vector<BotStep> &steps, const ParsedLog &log);

/// Fills in the log's cmake command, from an earlier build where this one skipped the step.
void recoverCMakeCommand(Buildbot &master, const BotBuild &build, const Rules &rules,
                         ParsedLog &log);
/// Fills in the last revision that was free of the log's failures, and the first that had them all.
void findRange(Buildbot &master, const BotBuild &build, const Rules &rules,
               const KnownRevisions &known, ParsedLog &log);

/// All three, for a URL. `expectedBuilder`, where a report gives it, guards against an old URL
/// that now opens another builder.
ParsedLog readBuildbotUrl(const BuildbotUrl &url, const fs::path &workDirectory, const Rules &rules,
                          const KnownRevisions &known, const std::string &expectedBuilder = "");

} // namespace culprit
