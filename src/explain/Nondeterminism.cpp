#include "explain/Causes.h"
#include "log/RunOutputs.h"
#include "model/CMakeSettings.h"

#include <array>

namespace culprit {
namespace {

constexpr auto usualFix =
    "Sort what is printed by something other than an address, or keep it in a "
    "MapVector or a SetVector.";

/// Two different outputs of the failing side's one program, for the same input.
std::optional<std::pair<std::string, std::string>> twoOutputs(const Blame &blame) {
  constexpr int mostRuns = 30;
  Trial trial = blame.failing;
  trial.capture = Capture::Output;
  std::array<std::vector<RunOutput>, 2> byOutcome;
  for (int run = 0; run < mostRuns && (byOutcome[0].empty() || byOutcome[1].empty()); ++run) {
    const RunResult result = blame.experiment.runNow({trial}).front();
    byOutcome.at(result.kind == RunResult::Kind::Passed ? 0 : 1) =
        outputsByRunLine(result.output, blame.rules);
  }
  const auto &[passing, failing] = byOutcome;
  if (failing.empty() || passing.size() < failing.size() ||
      passing[failing.size() - 1].text == failing.back().text)
    return std::nullopt;
  return std::pair(passing[failing.size() - 1].text, failing.back().text);
}

bool passesInUsualOrder(const Blame &blame) {
  if (blame.recipe.kind == Recipe::Kind::ReverseIteration)
    return true;
  Trial usual = blame.failing;
  usual.experiment = "without reverse iteration";
  for (const std::string &setting : blame.recipe.settings)
    if (contains(setting, "REVERSE_ITERATION") && isTrue(setting.substr(setting.find('=') + 1)))
      usual.configuration.without.push_back(setting);
  return !usual.configuration.without.empty() &&
         blame.experiment.observeSteadily(usual) == Outcome::Good;
}

} // namespace

std::optional<SettledCause> checkNondeterminism(const Blame &blame) {
  if (blame.difference < 1 && blame.failure().kind == FailureKind::FileCheck)
    if (const auto outputs = twoOutputs(blame))
      return SettledCause{
          {.cause = Cause::Nondeterminism,
           .why = "From this commit on, one program gives different outputs for one input.",
           .fix = usualFix,
           .diff = readableDifference(outputs->first, outputs->second, "", blame.rules)}};
  if (!blame.trials.check.runsTest() || !passesInUsualOrder(blame))
    return std::nullopt;
  return SettledCause{{Cause::Nondeterminism,
                       "The output changes with LLVM_REVERSE_ITERATION, so it follows the order of "
                       "a hash table.",
                       usualFix}};
}

} // namespace culprit
