#pragma once

#include "ci/BuildbotReport.h"
#include "ci/SweepRecord.h"

#include <mutex>

namespace culprit {

/// Reads the builds of one master that are not on record yet.
class MasterSweep {
public:
  MasterSweep(const std::string &url, SweepOptions options, const fs::path &workDirectory,
              const Rules &rules, KnownRevisions known, SweepRecord &record);

  /// Throws Error only where the master as a whole cannot be read.
  void run();

  /// Looks up how those of the builders that are this master's are configured, unless that is
  /// known well enough. Returns whether it looked up any.
  bool learnConfigurations(const std::vector<SweptBuilder> &wanted);

private:
  void sweep(const BotBuilder &bot, SweptBuilder builder);
  /// `passesDue` says whether to read the logs of steps that passed, and is cleared once one is.
  void read(const BotBuild &build, bool turnedRed, bool &passesDue, SweptBuilder &builder);
  void readPassedSteps(const BotBuild &build, const WatchedTests &watched, bool &due,
                       SweptBuild &swept);
  void configure(const BotBuild &build, ParsedLog log, SweptBuilder &builder);

  Buildbot master;
  SweepOptions options;
  const Rules &rules;
  KnownRevisions known;
  SweepRecord &record;
  std::map<std::string, BotBuild> latest;
  std::mutex latestLock;
};

} // namespace culprit
