// The search for the commits that make a number worse.

#include "bisect/Stages.h"

#include "bisect/measure/Steps.h"
#include "culprit/support/Error.h"
#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"
#include <fmt/format.h>

namespace culprit {
namespace {

StageResult searchNumber(const Case &at) {
  const BisectOptions &options = at.options();
  const auto search = std::make_shared<Searched>(Searched{at.trialsOf(at.request.range)});
  const CommitRange &range = search->trials.range;
  const Terms terms = at.experiment.termsFor(search->trials.at(range.size()));
  if (!terms.refusal.empty())
    throw Error(
        fmt::format("the bad end cannot be tried, because {}; bisect it locally", terms.refusal));
  if (const Recipe &recipe = *terms.recipe;
      !suitsMeasure(options.measure, recipe.userBuild ? recipe.userBuild->cache : recipe.settings))
    throw Error(
        "the speed of a Debug build says little; use a Release build, or pass --no-build-dir");
  announce(
      fmt::format("measuring {} over {}", at.job.failure.title(), countOf(range.size(), "commit")));
  CommitSeries series = at.seriesOf(search->trials);
  const MeasuredConclusion measured = bisectNumber(
      series, at.experiment, at.request.context.rules, LeastChange::parse(options.threshold),
      {.confidence = options.search.confidence, .announce = announce});
  search->conclusion = measured.conclusion;
  search->change = changeOf(measured, at.experiment, at.request.context.given.rules);
  return {search, [search, measured, &at](Verdict &verdict) {
            const CommitRange &range = search->trials.range;
            verdict = verdictOf(*search, at);
            placeProbes(range, verdict.probes = measured.probes);
            const auto name = [&](MeasuredStep &step) {
              step.commit = summarise(range.changer(step.position));
            };
            addMeasurement(measured, range.isBackwards(), name, verdict);
          }};
}

} // namespace

constexpr Stage measureStage = {[](const Case &at) { return !at.job.check.measure.empty(); },
                                searchNumber};

} // namespace culprit
