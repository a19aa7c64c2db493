#include "ci/BuildbotReport.h"

#include "ci/BotConfiguration.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// How many earlier builds are read, for the cmake command or for a failure's start.
constexpr int lookBack = 50;

ParsedLog readSteps(Buildbot &master, const BotBuild &build, const std::vector<BotStep> &steps,
                    const Rules &rules, const Strings &watched = {}) {
  LogReader reader(rules);
  reader.watch(watched);
  for (const BotStep &step : steps)
    for (const ByteSource &source : master.logs(build, step))
      reader.read(source);
  return reader.finish();
}

Failure unfinishedBuild(BuildResult result) {
  Failure failure = {.kind = FailureKind::Infra};
  std::string trouble = "an exception in Buildbot";
  if (result != Exception)
    trouble = result == Retry ? "a lost worker" : "a cancelled build";
  failure.message = trouble + ": the build did not finish";
  failure.signature.add("kind", nameOf(failure.kind));
  failure.signature.add("trouble", trouble);
  return failure;
}

bool copyCMakeCommand(Buildbot &master, const BotBuild &build, const BotStep &step,
                      const Rules &rules, ParsedLog &log) {
  ParsedLog configured;
  try {
    configured = readSteps(master, build, {step}, rules);
  } catch (const MachineTrouble &) {
    throw;
  } catch (const Error &error) {
    addOnce(log.notices,
            fmt::format("The bot's configuration could not be read: {}.", error.what()));
  }
  if (configured.cmakeCommand.empty())
    return false;
  if (!log.cmakeCommand.empty()) {
    log.firstCMakeCommand = configured.cmakeCommand;
    return true;
  }
  log.cmakeCommand = configured.cmakeCommand;
  log.firstCMakeCommand = configured.firstCMakeCommand;
  log.hostTriple = configured.hostTriple;
  if (log.compiler.empty())
    log.compiler = configured.compiler;
  return true;
}

/// An incremental builder configures only now and then.
void copyFromEarlierBuild(Buildbot &master, const BotBuild &build, const BotStep &step,
                          const Rules &rules, ParsedLog &log) {
  for (const BotBuild &earlier :
       master.builds(build.builder, fmt::format("number__lt={}", build.number), 4 * lookBack))
    for (const BotStep &same : master.steps(earlier))
      if (same.name == step.name && same.result != Skipped &&
          copyCMakeCommand(master, earlier, same, rules, log))
        return;
}

bool skipped(Buildbot &master, const BotBuild &build, const std::string &step) {
  return std::ranges::any_of(master.steps(build), [&](const BotStep &one) {
    return one.name == step && one.result == Skipped;
  });
}

bool shows(const ParsedLog &log, const Failure &failure) {
  return std::ranges::any_of(log.failures, [&](const Failure &other) {
    return other.test == failure.test && other.kind == failure.kind &&
           other.signature.compatibleWith(failure.signature);
  });
}

/// Takes out of `open` the failures of `step` that an earlier red build would have shown, and did
/// not. Returns whether it showed them all.
bool compareWithRed(Buildbot &master, const BotBuild &earlier, const std::string &step,
                    const Rules &rules, std::vector<Failure> &open) {
  ParsedLog other;
  try {
    other = readBuild(master, earlier, rules);
  } catch (const Error &) {
    return false; // a purged log only widens the range
  }
  const bool same = std::ranges::all_of(open, [&](auto &failure) { return shows(other, failure); });
  const BuildReach reach = reachOf(master.steps(earlier), other);
  std::erase_if(open, [&](const Failure &failure) {
    return reach.wouldShow(step,
                           std::ranges::count(other.failures, failure.test, &Failure::test) > 0);
  });
  return same;
}

} // namespace

std::string revisionOf(const BotBuild &build, const KnownRevisions &known) {
  static const Regex hash("^[0-9a-f]{7,64}$");
  if (hash.matches(build.revision))
    return build.revision;
  return hash.matches(build.gotRevision) && known.has(build.gotRevision) ? build.gotRevision : "";
}

ParsedLog readBuild(Buildbot &master, const BotBuild &build, const Rules &rules,
                    std::optional<int> onlyStep, const Strings &watched) {
  std::vector<BotStep> failed = build.isGreen() ? std::vector<BotStep>() : master.steps(build);
  std::erase_if(failed, [](const BotStep &step) { return !step.failed(); });
  if (onlyStep && std::ranges::count(failed, *onlyStep, &BotStep::number) > 0)
    std::erase_if(failed, [&](const BotStep &step) { return step.number != *onlyStep; });
  ParsedLog log = readSteps(master, build, failed, rules, watched);
  log.recognised = true;
  log.origin.builder = build.builderName;
  log.origin.worker = build.worker;
  log.origin.url = master.pageOf(build);
  // An annotated builder's own marker names the real step.
  if (!failed.empty() && log.origin.step.empty())
    log.origin.step = failed[0].name;
  const bool unexplained = log.failures.empty() || (log.failures[0].kind == FailureKind::Unknown &&
                                                    log.failures[0].test.empty());
  if (build.result > Skipped && unexplained)
    log.failures = {unfinishedBuild(build.result)};
  else if (build.result == Failed && log.failures.empty())
    log.failures.push_back({.message = "the step failed, and its log does not show how"});
  return log;
}

BuildReach reachOf(const std::vector<BotStep> &steps, const ParsedLog &log) {
  BuildReach reach = {.testsRan = log.progress.ending() == RunProgress::Ending::Tested &&
                                  std::ranges::all_of(log.failures,
                                                      [](const Failure &failure) {
                                                        return !failure.test.empty() &&
                                                               failure.kind != FailureKind::Infra;
                                                      }),
                      .counts = log.progress.counts()};
  for (const BotStep &step : steps) {
    if (step.result == Success || step.result == Warnings)
      reach.passedSteps.push_back(step.name);
    else if (step.failed() && reach.failedStep.empty())
      reach.failedStep = step.name;
  }
  return reach;
}

void recoverCMakeCommand(Buildbot &master, const BotBuild &build, const Rules &rules,
                         ParsedLog &log) {
  static const Regex configures("(?i)cmake|configur");
  const auto isComplete = [&] {
    return !log.cmakeCommand.empty() && (!isLaterStage(log) || !log.firstCMakeCommand.empty());
  };
  std::vector<BotStep> steps = isComplete() ? std::vector<BotStep>() : master.steps(build);
  steps.erase(std::ranges::find_if(steps, &BotStep::failed), steps.end());
  // The last one before the failure is its own stage's; a step may also have any name.
  std::ranges::reverse(steps);
  std::ranges::stable_partition(steps,
                                [](const BotStep &step) { return configures.matches(step.name); });
  for (const BotStep &step : steps) {
    // A green build is read only for comparison, which is not worth its long logs.
    if (isComplete() || (build.isGreen() && !configures.matches(step.name)))
      return;
    if (step.result != Skipped && step.number > 0)
      copyCMakeCommand(master, build, step, rules, log);
    else if (step.result == Skipped && configures.matches(step.name))
      copyFromEarlierBuild(master, build, step, rules, log);
  }
}

void findRange(Buildbot &master, const BotBuild &build, const Rules &rules,
               const KnownRevisions &known, ParsedLog &log) {
  Origin &origin = log.origin;
  origin.bad = revisionOf(build, known);
  std::vector<Failure> open = log.failures;
  std::erase_if(open, [](const Failure &failure) { return failure.kind == FailureKind::Infra; });
  const size_t all = open.size();
  if (origin.bad.empty() || open.empty())
    return;
  const std::string step = reachOf(master.steps(build), log).failedStep;
  // Forced builds test old commits and other branches, and workers finish out of order.
  const auto usable = [&](const std::string &revision) {
    return !revision.empty() && revision != origin.bad && known.mayPrecede(revision, origin.bad);
  };
  const std::string before = fmt::format("number__lt={}", build.number);
  for (const BotBuild &earlier : master.builds(build.builder, before, lookBack)) {
    const std::string revision = revisionOf(earlier, known);
    if (earlier.isGreen() && revision == origin.bad)
      addOnce(log.notices, fmt::format("Build {} passed at the same revision.", earlier.number));
    if (!usable(revision) || earlier.result > Failed ||
        (earlier.isGreen() && skipped(master, earlier, step)))
      continue;
    const bool allOpen = open.size() == all;
    if (!earlier.isGreen() && compareWithRed(master, earlier, step, rules, open) && allOpen)
      origin.firstBad = revision;
    if (earlier.isGreen() || open.empty()) {
      origin.good = revision;
      break;
    }
  }
  if (origin.good.empty())
    for (const BotBuild &green : master.builds(build.builder, before + "&results__le=1", 10))
      if (origin.good.empty() && usable(revisionOf(green, known)) && !skipped(master, green, step))
        origin.good = revisionOf(green, known);
  if (origin.good.empty())
    log.notices.emplace_back("The builder has no earlier build without this failure; pass --good, "
                             "or --extend to search further back.");
  if (origin.firstBad == origin.good || !known.mayPrecede(origin.good, origin.firstBad))
    origin.firstBad.clear();
}

ParsedLog readBuildbotUrl(const BuildbotUrl &url, const fs::path &workDirectory, const Rules &rules,
                          const KnownRevisions &known, const std::string &expectedBuilder) {
  Buildbot master(url.base, workDirectory);
  const BotBuilder builder = master.builder(url.builder);
  if (!expectedBuilder.empty() && builder.name != expectedBuilder)
    throw Error(fmt::format("the report is from {}, but its link now opens {}; the master has "
                            "renumbered its builders, so run without --follow",
                            expectedBuilder, builder.name));
  BotBuild build;
  if (url.build > 0) {
    build = master.build(builder.id, url.build);
  } else {
    const auto latest = master.builds(builder.id, "results__le=2", 1);
    if (latest.empty())
      throw Error(fmt::format("builder {} has no finished build yet; wait for one", builder.name));
    build = latest[0];
  }
  if (build.result == Running)
    throw Error(
        fmt::format("{} is still running; wait until it has finished", master.pageOf(build)));
  build.builderName = builder.name;
  ParsedLog log = readBuild(master, build, rules, url.step);
  findRange(master, build, rules, known, log);
  if (!log.failures.empty())
    recoverCMakeCommand(master, build, rules, log);
  if (log.origin.bad.empty() && !log.failures.empty())
    log.notices.emplace_back("The build does not name a revision of this repository; pass --bad "
                             "with the commit that failed.");
  return log;
}

} // namespace culprit
