#pragma once

#include "git/CommitRange.h"
#include "locate/Mapper.h"

#include <array>

namespace culprit {

/// What reading a commit shows. Each is from 0 to 1.
enum Clue : std::uint8_t {
  /// How high the best file that it touches ranks as implementation.
  TouchesImplementation,
  /// It adds or removes rare names of the failure.
  SharesNames,
  /// Its patch has words of the failure, also within other names, that few patches of the range do.
  SharesWords,
  /// Its message has rare names of the failure, or words of the test's name.
  MessageMatches,
  /// Its patch has words from anywhere in the test that few patches of the range do. Any patch has
  /// some, so this and the next are given above the range's mean, and may be negative.
  PatchLikeTest,
  /// Its message has such words of the test's path, or of the lines around the failure.
  MessageLikeFailure,
  /// How much code it changes.
  Size,
  ChangesNoCode,
  /// Its code is all in projects or back ends that the test does not use.
  ChangesOtherCode,
  /// Its subject says that it changes no behaviour.
  ClaimsNoChange,
  TouchesTest,
  WroteFailingLine,
  ClueCount
};

struct CommitClues {
  std::array<double, ClueCount> values = {};
  Strings reasons;
};

/// The clues of commits 1 to `range.size()`, in that order.
std::vector<CommitClues> gatherClues(const Subject &subject, const CommitRange &range,
                                     const Tree &tree, const Rules &rules, Mapper &mapper);

/// One suspect for each of `clues`, in the same order. The probabilities add up to 1, or to less
/// where little ties any commit to the failure. Reading alone never makes one 0.
std::vector<Suspect> weighSuspects(const std::vector<CommitClues> &clues, const CommitRange &range);

CommitSummary summarise(const GitCommit &commit);

} // namespace culprit
