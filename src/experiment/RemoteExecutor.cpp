#include "experiment/RemoteExecutor.h"

#include "search/Steady.h"
#include "sys/Interrupt.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Asks often at first, and more and more rarely while a long build runs.
void pauseSince(Clock::time_point start) {
  sleepInterruptibly(std::clamp(secondsSince(start) / 20, 0.25, 15.0));
}

} // namespace

RemoteExecutor::RemoteExecutor(const std::string &url, const fs::path &workDirectory,
                               Repository repository, BotConfiguration configuration,
                               const BuildOptions &options, const Rules &rules)
    : builder(url, workDirectory), repository(std::move(repository)), bot(std::move(configuration)),
      recipe{options}, rules(rules) {
  if (!areAllowedOnWorkers(options.cmakeArguments, rules))
    throw Error("workers take only the --cmake-arg settings that rules/cmake.toml allows; put the "
                "others into the builder's definition");
  append(bot.kept, options.cmakeArguments);
  recipe.settings = bot.kept;
}

RemoteExecutor::~RemoteExecutor() {
  try {
    cancelAll();
  } catch (const std::exception &) {
    return; // the builds end by themselves
  }
}

Terms RemoteExecutor::termsFor(const Trial &trial, const Question &question) {
  const bool isKnown = std::ranges::all_of(
      commitsNamedBy(trial), [&](auto &id) { return trial.source.replayed || repository.has(id); });
  return {isKnown ? refusalOfWorkers(trial, rules)
                  : "workers have only the commits of the repository's history",
          digest({builder.identity(), requestFor({}, bot, {})}),
          formerKeyOf(builder.identity(), question.failure, bot, trial), &recipe, this};
}

size_t RemoteExecutor::beginRound() {
  constexpr double patience = 600;
  ++round;
  for (const auto start = Clock::now();
       secondsSince(start) < std::min(patience, recipe.options.buildTimeout); pauseSince(start)) {
    if (const size_t connected = builder.workers(); connected > 0)
      return connected;
    showStatus("waiting for a worker to connect");
  }
  throw MachineTrouble("the builder has no connected worker; start one and run the command again");
}

void RemoteExecutor::force(Forced &forced) {
  ++forced.attempts;
  // The worker checks out the newest commit that a trial names, and so has all the others.
  Strings named;
  for (const Trial &trial : forced.trials)
    for (const std::string &commit : commitsNamedBy(trial))
      addOnce(named, repository.has(commit) ? commit : "");
  const auto newest = std::ranges::max_element(
      named, [&](auto &left, auto &right) { return isAncestor(repository, left, right); });
  forced.request = builder.force(*newest, forced.text);
}

void RemoteExecutor::startBuild(const std::vector<Trial> &trials, const Question &question) {
  Forced forced = {trials, requestFor(question.failure, bot, trials)};
  force(forced);
  underWay[trials[0].key()] = std::move(forced);
  announce(fmt::format("round {}: forcing {}", round, trials[0].label()));
}

void RemoteExecutor::start(const Trial &trial, const Question &question) {
  startBuild(std::vector(trial.check.runsTest() ? steadyRuns : 1, trial), question);
}

std::vector<RunResult> RemoteExecutor::run(const std::vector<Trial> &trials,
                                           const Question &question) {
  cancelAll();
  beginRound();
  startBuild(trials, question);
  return next().second;
}

void RemoteExecutor::cancel(const Trial &trial) {
  const auto pending = underWay.extract(trial.key());
  if (pending.empty())
    return;
  const InterruptShield shield;
  try {
    builder.cancel(pending.mapped().request);
  } catch (const std::exception &error) {
    announce(
        fmt::format("The build of {} could not be cancelled: {}", trial.label(), error.what()));
  }
}

void RemoteExecutor::cancelAll() {
  while (!underWay.empty())
    cancel(Trial(underWay.begin()->second.trials[0]));
}

/// A build that ends without its runs says nothing of the source, so it is forced again.
std::vector<RunResult> RemoteExecutor::collect(Forced &forced) {
  static const Regex error("(?m)^culprit: error: (.*)$");
  constexpr int mostAttempts = 3;
  const auto build = builder.poll(forced.request);
  if (!build)
    return {};
  std::vector<RunResult> runs = runsIn(build->output);
  for (RunResult &run : runs) {
    run.log = build->page;
    run.round = round;
  }
  if (runs.size() == forced.trials.size())
    return runs;
  const Match said = error.search(build->output);
  const std::string_view complaint = said ? said[1] : "it did not get as far as a result";
  if (forced.attempts == mostAttempts)
    throw MachineTrouble(fmt::format("{} could not be probed ({}); see {}",
                                     forced.trials[0].label(), complaint, build->page));
  announce(fmt::format("{}: {}; trying again", build->page, complaint));
  force(forced);
  return {};
}

std::pair<Trial, std::vector<RunResult>> RemoteExecutor::next() {
  for (const auto start = Clock::now(); secondsSince(start) < recipe.options.buildTimeout;
       pauseSince(start)) {
    for (auto entry = underWay.begin(); entry != underWay.end(); ++entry) {
      if (std::vector<RunResult> runs = collect(entry->second); !runs.empty()) {
        runs[0].isNewBuild = true;
        return {underWay.extract(entry).mapped().trials[0], std::move(runs)};
      }
    }
    showStatus(fmt::format("waiting for {} ({})", countOf(underWay.size(), "remote build"),
                           formatDuration(secondsSince(start))));
  }
  throw MachineTrouble("no remote build ended within --build-timeout; check the workers");
}

} // namespace culprit
