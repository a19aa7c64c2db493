#include "experiment/Turns.h"

#include "build/KeptTools.h"
#include <bit>
#include <cmath>

namespace culprit {

bool Turns::runMore() {
  constexpr size_t mostPairs = 512;
  constexpr size_t fewestPairs = 8;
  constexpr double mostSeconds = 1800;
  const size_t done = pairs();
  if (done >= mostPairs || (seconds > mostSeconds && done >= fewestPairs))
    return false;
  // In the Thue-Morse order, a steady drift of the machine falls equally on both sides.
  const auto sideAt = [&](size_t run) {
    return static_cast<size_t>(std::popcount(2 * done + run) % 2);
  };
  std::vector<Trial> order;
  while (order.size() < 4 * std::max<size_t>(done / 4, 1))
    order.push_back(trials.at(sideAt(order.size())));
  std::vector<RunResult> results = experiment.runNow(order);
  for (size_t run = 0; run < results.size(); ++run) {
    seconds += results[run].testSeconds;
    runs.at(sideAt(run)).push_back(std::move(results[run]));
  }
  return true;
}

void Turns::runUntil(const Threshold &number, const std::function<bool()> &isClear) {
  constexpr size_t fewestForTest = 4;
  const auto isDone = [&] {
    return !has(number, 0) || !has(number, 1) || (pairs() >= fewestForTest && isClear());
  };
  while (!isDone() && runMore()) {
  }
}

bool Turns::has(const Threshold &number, size_t side) const {
  return std::ranges::all_of(
      runs.at(side), [&](const RunResult &run) { return number.numberIn(run).has_value(); });
}

std::vector<double> Turns::valuesOf(const Threshold &number, size_t side) const {
  std::vector<double> values;
  values.reserve(pairs());
  for (const RunResult &run : runs.at(side))
    values.push_back(number.numberIn(run).value());
  return values;
}

bool Turns::isSteady(const Threshold &number) const {
  return std::ranges::all_of(std::array{0, 1}, [&](size_t side) {
    const auto [least, most] = std::ranges::minmax(valuesOf(number, side));
    return least == most;
  });
}

double Turns::median(const Threshold &number, size_t side) const {
  return medianOf(valuesOf(number, side));
}

PairedChange Turns::worsening(const Threshold &number, double level, double doubt) const {
  const double exact = median(number, 1) - median(number, 0);
  const auto [estimate, low, high] =
      isSteady(number) ? PairedChange{exact, exact, exact}
                       : pairedChange(valuesOf(number, 0), valuesOf(number, 1), level, doubt);
  return number.worse > 0 ? PairedChange{estimate, low, high}
                          : PairedChange{-estimate, -high, -low};
}

ProbeRecord Turns::recordOf(const Threshold &number, size_t side) const {
  ProbeRecord record = recordFor(trials.at(side));
  for (const RunResult &run : runs.at(side))
    addRun(record, run, has(number, side) ? Outcome::Good : Outcome::Untestable);
  if (has(number, side))
    record.value = median(number, side);
  return record;
}

RunResult runBesideReference(Experiment &experiment, const Trial &trial) {
  // A wrong answer here only misleads the search, which the control then notices.
  constexpr double doubt = 0.002;
  const Threshold &threshold = experiment.question.threshold.value();
  const double level = threshold.atReference;
  RunResult result = experiment.runNow({trial}).front();
  if (!threshold.numberIn(result))
    return result;
  double worsening = 0;
  if (trial.key() != threshold.reference.value().key()) {
    Turns turns(experiment, *threshold.reference, trial);
    turns.runUntil(threshold, [&] {
      const PairedChange change = turns.worsening(threshold, level, doubt);
      const double cut = threshold.worse * (threshold.cut - level);
      // No number of runs would place a value that is right at the cut.
      const double margin = std::abs(cut) / 2;
      return change.low > cut - margin || change.high < cut + margin;
    });
    if (!turns.has(threshold, 0) || !turns.has(threshold, 1))
      return {.reason = "only some of its runs gave the number", .testSeconds = result.testSeconds};
    worsening = turns.worsening(threshold, level, doubt).estimate;
    result.testSeconds += turns.recordOf(threshold, 1).testSeconds;
  }
  result.numbers[threshold.measure][threshold.function] = level + threshold.worse * worsening;
  return result;
}

ControlResult compareSides(Experiment &experiment, const Trial &passing, const Trial &failing) {
  const Threshold &threshold = experiment.question.threshold.value();
  Turns turns(experiment, passing, failing);
  const auto worsening = [&] {
    return turns.worsening(threshold, turns.median(threshold, 0), doubtOfVerdict);
  };
  turns.runUntil(threshold, [&] {
    const auto [estimate, low, high] = worsening();
    return high <= threshold.leastChange ||
           (low > estimate / 2 && estimate > threshold.leastChange);
  });
  ControlResult control = {
      false,
      {turns.recordOf(threshold, 0), turns.recordOf(threshold, 1)},
      !turns.runsOf(0).back().tools.empty() &&
          KeptTools::areEqual(turns.runsOf(0).back().tools, turns.runsOf(1).back().tools)};
  if (!turns.has(threshold, 0) || !turns.has(threshold, 1))
    return control;
  const auto [estimate, low, high] = worsening();
  control.holds = low > 0 && estimate >= threshold.leastChange;
  control.sides[1].value = control.sides[0].value.value() + threshold.worse * estimate;
  if (control.holds) {
    control.sides[1].outcome = Outcome::Bad;
    control.sides[1].failures = control.sides[1].runs;
  }
  control.measured = {turns.runsOf(0).back().numbers, turns.runsOf(1).back().numbers};
  if (!turns.isSteady(threshold))
    control.measured.interval = {low, high, turns.pairs()};
  return control;
}

} // namespace culprit
