#include "cli/Bisection.h"

#include "cli/RangeOracle.h"
#include "text/Display.h"

#include <fmt/core.h>

namespace culprit {
namespace {

/// Answers as if one commit were guilty, and adds up what the search asks for.
class Rehearsal : public Oracle {
public:
  Rehearsal(RangeCosts costs, size_t guilty) : costs(std::move(costs)), guilty(guilty) {}

  Observation run(const SourceState &state) override {
    const bool fails = state.position >= guilty && !isIn(guilty, state.reverted);
    return {fails ? Outcome::Bad : Outcome::Good};
  }
  double cost(const SourceState &state) override { return costs.cost(state); }
  void probed(const SourceState &state, size_t /*candidatesLeft*/) override {
    seconds += cost(state);
    costs.markBuilt(state);
    states.push_back(state);
  }

  RangeCosts costs;
  size_t guilty;
  double seconds = 0;
  std::vector<SourceState> states;
};

} // namespace

Strings planOf(const Context &context, Inquiry &inquiry, const Finding &finding) {
  constexpr size_t mostRehearsals = 40;
  const CommitRange &range = inquiry.range;
  const Recipe &recipe = inquiry.prober.recipe();
  const BuildSite site = inquiry.prober.siteFor(recipe);
  std::optional<BuildGraph> graph;
  if (fs::exists(site.build / ".ninja_deps"))
    graph.emplace(site, Strings());
  const RangeCosts costs(inquiry, graph ? &*graph : nullptr);
  const auto candidates =
      candidatesOf(inquiry, costs, finding.suspects, context.options.proof != "boundary");

  Strings plan = {
      fmt::format("Build {} with {}, and reproduce the failure{}.", shortId(range.bad().id),
                  recipe.settings.empty() ? "CMake's defaults" : shellJoin(recipe.settings),
                  graph ? ""
                        : "; nothing is built yet, which for LLVM takes an hour on a few cores"),
      fmt::format("{} of {} change an input of the build or the test.",
                  std::count_if(candidates.begin() + 1, candidates.end(),
                                [](const Candidate &one) { return !one.inert; }),
                  countOf(range.size(), "commit"))};
  double expected = 0;
  double weight = 0;
  double worst = 0;
  for (size_t rank = 0; rank < std::min(finding.suspects.size(), mostRehearsals); ++rank) {
    const size_t position =
        range.positionOf(finding.suspects[rank].commit.id).value_or(range.size());
    if (candidates[position].inert)
      continue;
    Rehearsal rehearsal(costs, position);
    search(candidates, {.failures = 1}, rehearsal, {.deterministic = true});
    if (weight == 0) {
      Strings labels;
      for (const SourceState &state : rehearsal.states)
        labels.push_back(inquiry.trialOf(state).value_or(Trial()).label());
      plan.push_back(fmt::format("If the best suspect is guilty, build {}: about {}.",
                                 join(labels, ", then "), formatDuration(rehearsal.seconds)));
    }
    expected += finding.suspects[rank].probability * rehearsal.seconds;
    weight += finding.suspects[rank].probability;
    worst = std::max(worst, rehearsal.seconds);
  }
  if (weight > 0)
    plan.push_back(
        fmt::format("Estimated time after the first build, on one core: {}, and at worst {} ({}).",
                    formatDuration(expected / weight), formatDuration(worst),
                    graph ? "from this build's recorded times" : "guessed from the kinds of file"));
  return plan;
}

} // namespace culprit
