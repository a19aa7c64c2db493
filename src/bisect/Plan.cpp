#include "bisect/Steps.h"

#include "sys/Interrupt.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Answers as if one commit were guilty, and adds up what the search asks for.
class PretendedCulprit : public Oracle {
public:
  PretendedCulprit(RangeCosts costs, size_t guilty) : costs(std::move(costs)), guilty(guilty) {}

  Observation run(const State &state) override {
    const bool fails = state.position >= guilty && !isIn(guilty, state.reverted);
    return {fails ? Outcome::Bad : Outcome::Good};
  }
  double cost(const State &state) override { return costs.cost(state); }
  void finished(const State &state, size_t /*candidatesLeft*/) override {
    seconds += cost(state);
    costs.markBuilt(state);
    states.push_back(state);
  }

  RangeCosts costs;
  size_t guilty;
  double seconds = 0;
  std::vector<State> states;
};

} // namespace

Strings planOf(const RangeTrials &trials, const std::vector<Suspect> &suspects,
               const Workspace &workspace, const Recipe &recipe,
               const CommitSeriesOptions &options) {
  constexpr size_t mostTried = 40;
  const CommitRange &range = trials.range;
  const BuildSite site = {workspace.source(), workspace.buildDirectory(recipe)};
  std::optional<BuildGraph> graph;
  if (fs::exists(site.build / ".ninja_deps"))
    graph.emplace(site, Strings());
  CommitSeries series(trials, {}, options);
  series.costs = RangeCosts(trials, graph ? &*graph : nullptr, options.prebuilt);
  const auto candidates = series.candidatesFor(suspects);

  Strings plan = {
      fmt::format("Build {} with {}, and reproduce the failure{}.", shortId(range.bad().id),
                  recipe.settings.empty() ? "CMake's defaults" : shellJoin(recipe.settings),
                  graph || recipe.userBuild
                      ? ""
                      : "; nothing is built yet, which for LLVM takes an hour on a few cores"),
      fmt::format("{} of {} change an input of the build or the test.",
                  std::count_if(candidates.begin() + 1, candidates.end(),
                                [](const Candidate &one) { return !one.inert; }),
                  countOf(range.size(), "commit"))};
  double expected = 0;
  double weight = 0;
  double worst = 0;
  for (size_t rank = 0; rank < std::min(suspects.size(), mostTried); ++rank) {
    const size_t position = range.positionOf(suspects[rank].commit.id).value_or(range.size());
    if (candidates[position].inert)
      continue;
    checkInterrupt();
    PretendedCulprit pretended(series.costs, position);
    search(candidates, {.failures = 1}, pretended, {.deterministic = true});
    if (weight == 0) {
      Strings labels;
      for (const State &state : pretended.states)
        labels.push_back(trials.of(state).value_or(Trial()).label());
      plan.push_back(fmt::format("If the best suspect is guilty, build {}: about {}.",
                                 join(labels, ", then "), formatDuration(pretended.seconds)));
    }
    expected += suspects[rank].probability * pretended.seconds;
    weight += suspects[rank].probability;
    worst = std::max(worst, pretended.seconds);
  }
  if (weight > 0)
    plan.push_back(
        fmt::format("Estimated time after the first build, on one core: {}, and at worst {} ({}).",
                    formatDuration(expected / weight), formatDuration(worst),
                    graph ? "from this build's recorded times" : "guessed from the kinds of file"));
  return plan;
}

} // namespace culprit
