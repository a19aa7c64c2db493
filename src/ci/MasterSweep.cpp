#include "ci/MasterSweep.h"

#include "ci/BotConfiguration.h"
#include "sys/Parallel.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

#include <fnmatch.h>

namespace culprit {
namespace {

constexpr int mostBuilds = 500;
constexpr std::int64_t day = 86'400;

std::string keyOf(const BotBuild &build) {
  return fmt::format("{}-{}", build.number, build.startedAt);
}

bool isStale(const SweptBuilder &builder) {
  return std::time(nullptr) - builder.configuredAt > 7 * day;
}

bool matches(const std::string &pattern, const BotBuilder &bot) {
  return pattern == bot.name || fnmatch(pattern.c_str(), bot.name.c_str(), 0) == 0;
}

bool isChosen(const BotBuilder &bot, const SweepOptions &options) {
  return (options.builders.empty() && options.tags.empty()) ||
         std::ranges::any_of(options.builders, [&](auto &name) { return matches(name, bot); }) ||
         std::ranges::any_of(options.tags, [&](auto &tag) { return isIn(tag, bot.tags); });
}

/// Newest first, back to a build that is on record.
std::vector<BotBuild> listBuilds(Buildbot &master, int builder, const std::set<std::string> &seen,
                                 int lookBack) {
  constexpr int pageSize = 25;
  if (seen.empty()) {
    std::vector<BotBuild> builds = master.builds(builder, "", lookBack);
    // A failure that is older than these still gets a good end.
    if (std::ssize(builds) == lookBack && !builds.back().isGreen())
      for (const BotBuild &green : master.builds(
               builder, fmt::format("number__lt={}&results__le=1", builds.back().number), 1))
        builds.push_back(green);
    return builds;
  }
  std::vector<BotBuild> builds;
  for (bool more = true; more && builds.size() < mostBuilds;) {
    const auto page = master.builds(
        builder, builds.empty() ? "" : fmt::format("offset={}", builds.size()), pageSize);
    more = page.size() == pageSize &&
           std::ranges::none_of(page, [&](auto &build) { return seen.contains(keyOf(build)); });
    builds.insert(builds.end(), page.begin(), page.end());
  }
  return builds;
}

} // namespace

MasterSweep::MasterSweep(const std::string &url, SweepOptions options,
                         const fs::path &workDirectory, const Rules &rules, KnownRevisions known,
                         SweepRecord &record)
    : master(baseOfMaster(url), workDirectory), options(std::move(options)), rules(rules),
      known(std::move(known)), record(record) {
  if (const auto page = parseBuildbotUrl(url))
    this->options.builders.push_back(master.builder(page->builder).name);
}

void MasterSweep::run() {
  std::vector<BotBuilder> bots = master.builders();
  // The builder for --remote builds old commits, and is green whatever they do.
  std::erase_if(
      bots, [](const BotBuilder &bot) { return bot.retired || isIn("culprit-probe", bot.tags); });
  std::map<std::string, SweptBuilder> before;
  for (SweptBuilder builder : record.buildersOf(master.base())) {
    builder.retired = std::ranges::count(bots, builder.name, &BotBuilder::name) == 0;
    record.save(before[builder.name] = builder);
  }
  for (const std::string &name : options.builders)
    if (std::ranges::none_of(bots, [&](const BotBuilder &bot) { return matches(name, bot); }))
      record.leaveOut("--builder " + name, "the master has no such builder");
  std::erase_if(bots, [&](const BotBuilder &bot) { return !isChosen(bot, options); });
  if (bots.empty())
    throw Error(
        fmt::format("{} has no builder to sweep; check --builder and --tag", master.base()));
  announce(fmt::format("sweeping {} of {}", countOf(bots.size(), "builder"), master.base()));
  forEachInParallel(bots.size(), options.requests, [&](size_t index) {
    const BotBuilder &bot = bots[index];
    showStatus(fmt::format("reading builder {} of {}: {}", index + 1, bots.size(), bot.name));
    SweptBuilder builder =
        before.contains(bot.name) ? before.at(bot.name) : SweptBuilder{master.base(), bot.name};
    builder.tags = bot.tags;
    try {
      sweep(bot, builder);
    } catch (const MachineTrouble &) {
      throw;
    } catch (const Error &error) {
      record.leaveOut("builder " + bot.name, error.what());
    }
  });
}

void MasterSweep::sweep(const BotBuilder &bot, SweptBuilder builder) {
  record.save(builder);
  const std::set<std::string> seen = record.keysOf(builder, mostBuilds);
  std::vector<BotBuild> builds = listBuilds(master, bot.id, seen, options.lookBack);
  for (BotBuild &build : builds)
    build.builderName = bot.name;
  const auto isSeen = [&](const BotBuild &build) { return seen.contains(keyOf(build)); };
  const auto newestSeen = std::ranges::find_if(builds, isSeen);
  if (builds.size() >= mostBuilds && newestSeen == builds.end())
    record.leaveOut("builder " + bot.name,
                    fmt::format("only its last {} builds were read", builds.size()));
  if (const auto green = std::ranges::find_if(builds, &BotBuild::isGreen); green != builds.end()) {
    const std::scoped_lock guard(latestLock);
    latest[bot.name] = *green;
  }
  bool passesDue = true;
  // Oldest first, so that whatever stops this leaves no gap.
  for (auto build = builds.rbegin(); build != builds.rend(); ++build) {
    // With several workers, a build may finish after a later one was swept.
    const bool due = newestSeen == builds.end() || build->number > newestSeen->number ||
                     build->completedAt > newestSeen->startedAt;
    passesDue |= std::next(build) == builds.rend();
    if (due && !isSeen(*build) && build->result != Skipped && build->result != Cancelled)
      read(*build, build == builds.rbegin() || std::prev(build)->isGreen(), passesDue, builder);
  }
}

/// A step also passes when a test is disabled, which only its log tells. Such logs are long, so
/// they are read only after a failure, and at the start and the end of a sweep.
void MasterSweep::readPassedSteps(const BotBuild &build, const WatchedTests &watched, bool &due,
                                  SweptBuild &swept) {
  static const Regex runsTests("(?i)test|check");
  std::vector<BotStep> steps = master.steps(build);
  const auto isWatched = [&](const BotStep &step) { return isIn(step.name, watched.steps); };
  const bool renamed = std::ranges::none_of(steps, isWatched);
  if (build.isGreen())
    swept.reach = {.passedSteps = reachOf(steps, {}).passedSteps};
  std::erase_if(steps, [&](const BotStep &step) {
    return !isIn(step.name, swept.reach.passedSteps) ||
           !(renamed ? build.isGreen() && runsTests.matches(step.name) : isWatched(step));
  });
  if (!due || steps.empty())
    return;
  LogReader reader(rules);
  reader.watch(watched.tests);
  for (const BotStep &step : steps)
    for (const ByteSource &source : master.logs(build, step))
      reader.read(source);
  const RunProgress progress = reader.finish().progress;
  swept.results.merge(progress.results());
  if (build.isGreen() && steps.size() == 1)
    swept.reach.counts = progress.counts();
  swept.reach.testsRan |= renamed && progress.ending() == RunProgress::Ending::Tested;
  due = false;
}

void MasterSweep::read(const BotBuild &build, bool turnedRed, bool &passesDue,
                       SweptBuilder &builder) {
  SweptBuild swept = {keyOf(build),
                      {build.isGreen() ? BuildColour::Green : BuildColour::Red,
                       master.pageOf(build), revisionOf(build, known), build.completedAt},
                      build.startedAt,
                      build.number,
                      {.testsRan = build.isGreen()}};
  const WatchedTests watched = record.watchedBy(builder);
  try {
    if (!build.isGreen()) {
      const ParsedLog log = readBuild(master, build, rules, std::nullopt, watched.tests);
      swept.failures = log.failures;
      swept.results = log.progress.results();
      swept.summary.colour = colourOf(log.failures);
      swept.reach = reachOf(master.steps(build), log);
      if (swept.summary.colour == BuildColour::Red && (turnedRed || isStale(builder)))
        configure(build, log, builder);
    }
    if (!watched.tests.empty())
      readPassedSteps(build, watched, passesDue, swept);
  } catch (const MachineTrouble &) {
    throw;
  } catch (const Unreachable &error) {
    // The next sweep tries again, but one bad build must not hold up its builder for good.
    if (std::time(nullptr) - build.completedAt < 3 * day)
      throw;
    record.leaveOut(swept.summary.url, error.what());
  } catch (const Error &error) {
    record.leaveOut(swept.summary.url, error.what());
  }
  passesDue |= !build.isGreen();
  record.record(builder, swept);
  master.dropLogs(build);
}

void MasterSweep::configure(const BotBuild &build, ParsedLog log, SweptBuilder &builder) {
  log.origin.builder = builder.name;
  recoverCMakeCommand(master, build, rules, log);
  if (!log.cmakeCommand.empty() || !builder.configuration.known)
    builder.configuration = wholeConfigurationOf(log, rules);
  builder.configuredAt = std::time(nullptr);
  record.save(builder);
}

bool MasterSweep::learnConfigurations(const std::vector<SweptBuilder> &wanted) {
  std::vector<SweptBuilder> due = wanted;
  std::erase_if(due, [&](const SweptBuilder &builder) {
    return builder.source != master.base() || !isStale(builder) || !latest.contains(builder.name);
  });
  forEachInParallel(due.size(), options.requests, [&](size_t index) {
    try {
      configure(latest.at(due[index].name), {}, due[index]);
    } catch (const Error &error) {
      record.leaveOut("the configuration of " + due[index].name, error.what());
    }
  });
  return !due.empty();
}

} // namespace culprit
