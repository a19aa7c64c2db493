// Writes what the bisection of a number has shown into a verdict.

#include "bisect/measure/Steps.h"

#include <fmt/format.h>

namespace culprit {

std::optional<KeptChange> changeOf(const MeasuredConclusion &measured, const Experiment &experiment,
                                   const Strings &rules) {
  if (!measured.measurement || measured.measurement->steps.empty())
    return std::nullopt;
  const MeasuredStep &step = measured.measurement->steps[0];
  const Threshold &number = experiment.question.threshold.value();
  KeptChange change = {number.measure, number.function, step.after - step.before};
  for (const std::string &folder : rules)
    change.rules.push_back(fs::absolute(folder));
  return change;
}

void addMeasurement(const MeasuredConclusion &measured, bool isFix,
                    const std::function<void(MeasuredStep &)> &nameStep, Verdict &verdict) {
  verdict.confidence = 0;
  if (!measured.measurement)
    return;
  Measurement &measurement = verdict.measure.emplace(*measured.measurement);
  double explained = 0;
  for (MeasuredStep &step : measurement.steps) {
    nameStep(step);
    explained += step.share;
    if (isFix)
      std::swap(step.before, step.after);
  }
  for (SideEffect &effect : measurement.sideEffects)
    if (isFix)
      std::swap(effect.before, effect.after);
  if (auto &interval = measurement.interval;
      interval && !measurement.steps.empty() &&
      measurement.steps[0].after < measurement.steps[0].before)
    interval = Interval{-interval->high, -interval->low, interval->pairs};
  if (!measurement.steps.empty() && !measurement.interval && explained < enoughExplained)
    verdict.notes.push_back(
        fmt::format("That explains {:.0f}% of the change. No larger step was found in the rest.",
                    100 * explained));
}

} // namespace culprit
