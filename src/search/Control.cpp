#include "search/Control.h"

#include <bit>
#include <utility>

namespace culprit {
namespace {

constexpr int fewestPairs = 2;
/// How often runs of two sides that are alike may tell them apart, once the test is known to flake.
constexpr double allowedChance = 0.001;
constexpr double mostControlSeconds = 3600;

/// The chance that `count` odd runs among those of two like sides all fall to the one with `runs`.
double chanceOfOneSide(int count, int runs, int otherRuns) {
  double chance = 1;
  for (int drawn = 0; drawn < count; ++drawn)
    chance *= static_cast<double>(runs - drawn) / (runs + otherRuns - drawn);
  return chance;
}

/// The search has had answers from this side, so a few runs without one may be a flake of their
/// own.
bool hasStoppedAnswering(const Tally &side) {
  return side.absent ||
         (side.others >= steadyRuns && side.others > 3 * (side.passes + side.failures));
}

} // namespace

Control::Control(double difference, bool deterministic, bool hasPassingSide)
    : difference(difference), deterministic(deterministic), hasPassingSide(hasPassingSide) {}

void Control::add(bool failingSide, const Observation &observation) {
  (failingSide ? failing : passing).add(observation);
  const bool failed = observation.outcome == Outcome::Bad;
  if (failingSide && !std::exchange(lastFailed, failed) && failed)
    ++streaks;
}

int Control::steadyPairs() const {
  constexpr double slow = 30;
  return deterministic || passing.seconds + failing.seconds > slow ? fewestPairs : 4;
}

std::optional<bool> Control::decideAlone() const {
  // A machine that is broken for a while gives one streak of failures, and a flaky test several.
  constexpr int longStreak = 24;
  if (difference < 1 && (streaks > 1 || failing.failures >= longStreak))
    return true;
  if (difference < 1)
    return failing.runs() * difference > longStreak ? std::optional(false) : std::nullopt;
  if (failing.agreedOutcome() != Outcome::Bad)
    return false;
  return failing.runs() >= 2 * steadyPairs() ? std::optional(true) : std::nullopt;
}

std::optional<bool> Control::decide() const {
  if (failing.runs() == 0 && !failing.absent)
    return std::nullopt;
  // The first runs are always made, however long a hang takes to show.
  if (hasStoppedAnswering(failing) || hasStoppedAnswering(passing) ||
      (passing.seconds + failing.seconds > mostControlSeconds && failing.runs() > fewestPairs))
    return false;
  if (!hasPassingSide)
    return decideAlone();
  const bool alwaysPasses = passing.failures == 0;
  const bool alwaysFails = failing.passes == 0;
  if (difference == 1 && alwaysPasses && alwaysFails && passing.others + failing.others == 0)
    return failing.runs() >= steadyPairs() ? std::optional(true) : std::nullopt;
  const bool hasOnlyDisagreed =
      (failing.failures == 0 && !alwaysFails) || (passing.passes == 0 && !alwaysPasses);
  // A commit makes a test flaky, or a flaky test fail for good; so one side has a single outcome.
  if (deterministic || !(alwaysPasses || alwaysFails) || (difference == 1 && hasOnlyDisagreed))
    return false;
  const int passingRuns = passing.passes + passing.failures;
  const int failingRuns = failing.passes + failing.failures;
  if ((alwaysPasses ? chanceOfOneSide(failing.failures, failingRuns, passingRuns)
                    : chanceOfOneSide(passing.passes, passingRuns, failingRuns)) < allowedChance)
    return true;
  // By now three times as many odd runs as are needed should have come.
  return failing.runs() * difference > 30 ? std::optional(false) : std::nullopt;
}

std::vector<bool> Control::nextRuns() const {
  std::vector<bool> sides;
  if (decide())
    return sides;
  // The Thue-Morse order, PFFP FPPF ..., has no period for a counter or a clock to fall in with.
  const auto done = static_cast<unsigned>(passing.runs() + failing.runs());
  const unsigned count = std::max(2U * fewestPairs, done / 8 * 4);
  for (unsigned run = done; run < done + count; ++run)
    sides.push_back(!hasPassingSide || std::popcount(run) % 2 == 1);
  return sides;
}

} // namespace culprit
