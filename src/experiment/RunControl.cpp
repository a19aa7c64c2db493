#include "experiment/RunControl.h"

#include "search/Control.h"

#include <array>

namespace culprit {

bool runControl(Experiment &experiment, const Trial &passing, const Trial &failing,
                bool hasPassingSide, double difference, std::vector<ProbeRecord> &records) {
  Control control(difference, !failing.check.runsTest(), hasPassingSide);
  std::array<ProbeRecord, 2> sides = {experiment.newRecord(passing), experiment.newRecord(failing)};
  for (auto order = control.nextRuns(); !order.empty(); order = control.nextRuns()) {
    std::vector<Trial> trials;
    trials.reserve(order.size());
    for (const bool failingSide : order)
      trials.push_back(failingSide ? failing : passing);
    const std::vector<RunResult> results = experiment.runNow(trials);
    for (size_t run = 0; run < order.size(); ++run) {
      const Observation observation = experiment.judge(results[run]);
      ProbeRecord &side = sides.at(order[run] ? 1 : 0);
      control.add(order[run], observation);
      addRun(side, results[run], observation.outcome);
      if (!results[run].page.empty())
        side.log = results[run].page;
    }
  }
  std::ranges::copy_if(sides, std::back_inserter(records), [](auto &one) { return one.runs > 0; });
  return control.holds();
}

} // namespace culprit
