#include "explain/Budget.h"

#include "build/BuildGraph.h"

#include <cmath>
#include <numeric>

namespace culprit {
namespace {

// Guesses for what no graph prices.
constexpr double secondsForLinking = 2;
constexpr double secondsForSource = 5;
constexpr double secondsForOtherFile = 60;

} // namespace

Budget Budget::forCause(const Blame &blame) {
  // With prebuilt tools, a small change costs a whole build.
  return {blame, blame.recipe.options.prebuilt.empty() ? blame.options.rebuildingSeconds : 0};
}

bool Budget::affords(const Trial &trial) {
  if (left == HUGE_VAL || blame.experiment.lookUp(trial))
    return true;
  const double seconds = secondsFor(trial);
  if (seconds > left) {
    ranOut = true;
    return false;
  }
  left -= seconds;
  return true;
}

double Budget::secondsFor(const Trial &trial) const {
  const auto &graph = blame.experiment.capture(blame.badEnd(), Capture::Graph).graph;
  Overlay files = filesOf(blame.repository(), trial.source).value_or(Overlay());
  std::erase_if(files, [&](auto &file) { return trial.check.onlyReads(file.first); });
  std::set<size_t> commands;
  double total = files.empty() ? 0 : secondsForLinking;
  for (const auto &[path, content] : files) {
    if (graph && graph->isWhole && !isCMakeFile(path))
      std::ranges::copy(graph->affectedBy(path), std::inserter(commands, commands.end()));
    else
      total += extension(path).starts_with(".c") || isCMakeFile(path) ? secondsForSource
                                                                      : secondsForOtherFile;
  }
  for (const size_t command : commands)
    total += graph->seconds()[command];
  return total;
}

bool affordsRebuild(const Blame &blame) {
  const auto graph = blame.experiment.capture(blame.failing, Capture::Graph).graph;
  return graph && std::reduce(graph->seconds().begin(), graph->seconds().end()) <=
                      blame.options.rebuildingSeconds;
}

bool affordsWholeBuild(const Blame &blame) {
  constexpr size_t mostFiles = 20000;
  const BuildOptions &options = blame.recipe.options;
  if (!options.prebuilt.empty() || !options.targets.empty())
    return false;
  const auto files = blame.repository().listRecursively(blame.trials.range.bad().tree, mostFiles);
  if (files.size() > mostFiles)
    return false;
  const auto &graph = blame.experiment.capture(blame.badEnd(), Capture::Graph).graph;
  if (!graph)
    return false;
  const auto unbuilt = std::ranges::count_if(files, [&](const TreeEntry &file) {
    return isSourceFile(file.name) && extension(file.name).starts_with(".c") &&
           !isPlainTest(file.name) && !graph->reads(file.name);
  });
  return static_cast<double>(unbuilt) * secondsForSource <= blame.options.checkingSeconds;
}

} // namespace culprit
