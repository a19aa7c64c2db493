#include "experiment/Experiment.h"

#include "build/KeptTools.h"
#include "search/Control.h"

#include "experiment/Turns.h"
#include <array>

namespace culprit {

ControlResult runControl(Experiment &experiment, const std::optional<Trial> &passing,
                         const Trial &failing, double difference) {
  if (experiment.question.threshold && passing && !failing.check.measure.empty())
    return compareSides(experiment, *passing, failing);
  Control control(difference, !experiment.mayFlake(failing), passing.has_value());
  std::array sides = {recordFor(passing.value_or(Trial())), recordFor(failing)};
  std::array<std::string, 2> tools;
  for (auto order = control.nextRuns(); !order.empty(); order = control.nextRuns()) {
    std::vector<Trial> trials;
    trials.reserve(order.size());
    for (const bool failingSide : order)
      trials.push_back(failingSide ? failing : *passing);
    const std::vector<RunResult> results = experiment.runNow(trials);
    for (size_t run = 0; run < order.size(); ++run) {
      const Observation observation = experiment.judge(results[run]);
      const size_t side = order[run] ? 1 : 0;
      control.add(order[run], observation);
      addRun(sides.at(side), results[run], observation.outcome);
      tools.at(side) = results[run].tools;
    }
  }
  ControlResult result = {
      control.holds(), {}, !tools[0].empty() && KeptTools::areEqual(tools[0], tools[1])};
  std::ranges::copy_if(sides, std::back_inserter(result.sides),
                       [](auto &one) { return one.runs > 0; });
  return result;
}

} // namespace culprit
