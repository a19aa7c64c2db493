#pragma once

#include "culprit/model/Verdict.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace culprit {

/// In the order in which they need attention.
enum class ProblemState : std::uint8_t {
  New,
  Ongoing,
  Flaky,
  Infrastructure,
  Disabled,
  Vanished,
  Fixed
};

std::string_view nameOf(ProblemState state);

/// One builder's latest run of builds with a problem.
struct BotHit {
  std::string builder;
  /// The first build of that run.
  std::string url;
  /// The last revision without the problem, and the first with it.
  std::string good;
  std::string bad;
  /// The last revision with it, and the first without it again.
  std::string lastBad;
  std::string fixed;
  int builds = 0;
  /// No later build has cleared it.
  bool open = false;
  /// The build is of a pull request, and says nothing about the main branch.
  bool premerge = false;
  /// The file from which that first build was read, if it came from one.
  std::string log;
  /// Why its test no longer runs or counts there, and the first revision at which that was seen.
  std::string disabled;
  std::string disabledAt;
  /// Why nothing shows that its test passed, though it no longer fails there, and since when.
  std::string vanished;
  std::string vanishedAt;
};

/// What a bot's owner has said of a problem.
struct Mark {
  /// A note, or an issue's URL.
  std::string acknowledged;
  /// In seconds since 1970, or 0.
  std::int64_t mutedUntil = 0;
  /// The bisection's verdict is set aside, and `culprit` is to blame instead, or nobody.
  bool overruled = false;
  std::optional<CommitSummary> culprit;

  /// Whether the owner wants to hear no more of it for now.
  bool silences() const { return !acknowledged.empty() || mutedUntil != 0; }
};

/// What the history knows of the failures that share one cause.
struct Problem {
  std::int64_t id = 0;
  ProblemState state = ProblemState::New;
  /// No earlier run has reported it.
  bool isNew = false;
  /// In seconds since 1970.
  std::int64_t firstSeen = 0;
  std::int64_t lastSeen = 0;
  std::vector<BotHit> bots;
  /// The first few of the `testCount` tests or build outputs that fail with it.
  std::vector<std::string> tests;
  int testCount = 0;
  /// The intersection of the bots' ranges.
  std::string good;
  std::string bad;
  /// The same for the fix.
  std::string lastBad;
  std::string fixed;
  /// The share of builds or runs that fail, for a flaky one.
  double failureRate = 0;
  /// What the red bots have in common, and no green one has.
  std::vector<std::string> shared;
  /// The comment that culprit wrote on the guilty pull request.
  std::string commentUrl;
  Mark mark;

  /// How many bots it is open on.
  size_t openBots() const { return std::ranges::count_if(bots, &BotHit::open); }
};

enum class BuildColour : std::uint8_t { Green, Red, Infrastructure };

std::string_view nameOf(BuildColour colour);

struct BuildSummary {
  BuildColour colour = BuildColour::Green;
  std::string url;
  std::string revision;
  std::int64_t finishedAt = 0;
  /// The file from which it was read, if it came from one.
  std::string log;
};

struct BuilderRow {
  std::string name;
  /// Oldest first.
  std::vector<BuildSummary> builds;
};

} // namespace culprit
