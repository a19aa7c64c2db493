#include "bisect/Series.h"

#include "log/Paths.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

bool hasDetails(const Failure &failure) {
  return !(failure.message + failure.actual).empty() && failure.kind != FailureKind::Unknown &&
         failure.kind != FailureKind::Timeout;
}

bool haveSameDetails(const Failure &one, const Failure &other) {
  return (one.message == other.message && one.actual == other.actual) ||
         stableText(one.message + one.actual) == stableText(other.message + other.actual);
}

const std::optional<Trial> &SeriesOracle::trialOf(const State &state) {
  const auto [entry, isNew] = trials.try_emplace(state);
  if (isNew)
    entry->second = series.trialOf(state);
  return entry->second;
}

Observation SeriesOracle::run(const State &state) {
  const auto &trial = trialOf(state);
  if (trial && budget != HUGE_VAL && !experiment.lookUp(*trial)) {
    budget -= cost(state);
    if (budget < 0)
      throw OverBudget();
  }
  if (!trial)
    return {};
  const Observation observation = experiment.observe(*trial);
  if (observation.outcome != Outcome::Untestable ||
      !series.mend(state, experiment.failuresOf(*trial)))
    return observation;
  trials.erase(state);
  return run(state);
}

bool SeriesOracle::failsJustAsBadEnd(size_t position) {
  const Failure *shown = experiment.failureIn(trialOf({position}).value());
  return shown == nullptr || haveSameDetails(*shown, experiment.question.failure);
}

void SeriesOracle::finished(const State &state, size_t candidatesLeft) {
  const auto &trial = trialOf(state);
  const ProbeRecord *record = trial ? experiment.recordOf(*trial) : nullptr;
  if (record == nullptr || !visited.insert(state).second)
    return;
  if (record->outcome != Outcome::Absent)
    series.markBuilt(state);
  if (visited.size() > 1)
    secondsSpent += record->buildSeconds + record->testSeconds;
  if (!announce)
    return;
  std::string line =
      fmt::format("[{}] {}: {}", visited.size(), trial->label(), nameOf(record->outcome));
  if (record->outcome == Outcome::Untestable)
    line += ", " + record->reason;
  else if (record->value)
    line += ", " + formatNumber(*record->value);
  line += record->remembered
              ? " (remembered)"
              : fmt::format(" (build {}, {} in {})", formatDuration(record->buildSeconds),
                            countOf(record->runs, "run"), formatDuration(record->testSeconds));
  // A check of the result so far opens the range again, and is no step back.
  if (candidatesLeft > fewestLeft) {
    announce(line + ", checking the result so far");
    return;
  }
  fewestLeft = candidatesLeft;
  line += fmt::format(", {} left", countOf(candidatesLeft, "candidate"));
  if (candidatesLeft > 1 && visited.size() > 1) {
    const double secondsLeft =
        std::log2(candidatesLeft) * secondsSpent / static_cast<double>(visited.size() - 1);
    line += fmt::format(", about {} to go", formatDuration(secondsLeft));
  }
  announce(line);
}

} // namespace culprit
