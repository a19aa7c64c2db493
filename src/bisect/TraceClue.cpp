#include "bisect/CommitSeries.h"

#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace culprit {
namespace {

/// Log-odds, above those of any clue from reading.
constexpr double weight = 7;

/// See Trace::reachOf. It is 0 for the positions that are not given.
std::vector<double> reachOf(const std::vector<size_t> &positions, const RangeTrials &trials,
                            const Trace &trace) {
  std::vector<double> reach(trials.range.size() + 1);
  if (trace.functionsRun() == 0)
    return reach;
  Strings blobs;
  for (const size_t position : positions)
    for (const FileChange &change : trials.range.changes(position))
      if (isSourceFile(change.path))
        append(blobs, {change.before.id, change.after.id});
  trials.repository.prefetch(blobs);
  for (const size_t position : positions) {
    checkInterrupt();
    // A change to the test reaches it as surely as any.
    reach[position] = trials.changesTest(position)
                          ? 1
                          : trace.reachOf(trials.repository, trials.range.changes(position));
  }
  announce(fmt::format(
      "trace: the test runs {}, and {} may change what it runs",
      countOf(trace.functionsRun(), "function"),
      countOf(std::ranges::count_if(reach, [](double one) { return one > 0; }), "commit")));
  return reach;
}

} // namespace

void weighByTrace(std::vector<Candidate> &candidates, const RangeTrials &trials,
                  Experiment &experiment, const std::function<const Trace &()> &trace) {
  // With fewer there is little to choose, and reading more takes longer than a build.
  constexpr size_t fewest = 3;
  constexpr size_t most = 500;
  std::vector<size_t> positions;
  for (size_t position = 1; position < candidates.size(); ++position)
    if (!candidates[position].unlikely)
      positions.push_back(position);
  if (positions.size() < fewest || !trials.check.runsTest() ||
      experiment.question.failure.kind == FailureKind::Timeout)
    return;
  std::ranges::stable_sort(positions, std::greater(),
                           [&](size_t position) { return candidates[position].suspicion; });
  positions.resize(std::min(positions.size(), most));

  const CommitRange &range = trials.range;
  const auto reach = nlohmann::json::parse(
      experiment.remember(trials.at(range.size()), {"reach", range.good().id}, [&] {
        return nlohmann::json(reachOf(positions, trials, trace())).dump();
      }));
  double total = 0;
  for (size_t position = 1; position < candidates.size(); ++position) {
    Candidate &candidate = candidates[position];
    const double own = reach.at(position);
    // A commit of which the trace cannot say counts a quarter.
    candidate.reach = std::pow((own + 1) / 2, 2);
    total += candidate.suspicion *= std::exp(weight * own);
  }
  for (Candidate &candidate : candidates)
    candidate.suspicion /= total;
}

} // namespace culprit
