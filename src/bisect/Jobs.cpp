#include "bisect/Jobs.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::optional<Job> jobFor(size_t index, const Context &context, const BisectOptions &options,
                          const Tree &tree, const Report &report) {
  Failure failure = report.findings[index].failure;
  placeInTree(failure, tree);
  auto check =
      options.commandCheck ? options.commandCheck : checkFor(failure, &tree, context.rules);
  if (!check || (check->hasTestFile() && !tree.has(check->path) && options.pinTest.empty()))
    return std::nullopt;
  check->measure = options.measure;
  return Job{index, failure, *check};
}

/// The group's other tests. Those from other folders go first, as likelier to have another cause.
std::vector<Job> jobsAlike(const std::vector<size_t> &group, const Context &context,
                           const BisectOptions &options, const Tree &tree, const Report &report,
                           Strings &notices) {
  constexpr size_t mostAlike = 20;
  constexpr size_t mostRead = 500;
  std::vector<Job> jobs;
  for (size_t index = 1; index < std::min(group.size(), mostRead); ++index)
    if (auto job = jobFor(group[index], context, options, tree, report);
        job && job->check.runsTest())
      jobs.emplace_back(std::move(*job)).isAlike = true;
  std::set<std::string> folders;
  std::ranges::stable_partition(
      jobs, [&](const Job &job) { return folders.emplace(dirName(job.check.path)).second; });
  if (jobs.size() > mostAlike) {
    notices.push_back(
        fmt::format("{} tests fail like {}, and only {} of them get a control of their own; choose "
                    "others with --test.",
                    group.size() - 1, report.findings[group[0]].failure.title(), mostAlike));
    jobs.resize(mostAlike);
  }
  return jobs;
}

} // namespace

std::vector<Job> chooseJobs(const Context &context, const BisectOptions &options, const Tree &tree,
                            const Report &report, Strings &notices) {
  std::vector<Job> jobs;
  int problems = 0;
  for (const std::vector<size_t> &group : report.groups()) {
    const Failure &failure = report.findings[group[0]].failure;
    const auto job = jobFor(group[0], context, options, tree, report);
    if (failure.kind == FailureKind::Infra) {
      addOnce(
          notices,
          "A failure of the bot's machine says nothing about any commit, so it is not bisected.");
    } else if (!job && (report.findings.size() == 1 || !options.tests.empty())) {
      throw Error(
          failure.test.empty()
              ? std::string(
                    "the log does not say which test or target failed; name one with --test")
              : fmt::format("bad revision {} has no test '{}'; {}", shortId(tree.commit),
                            failure.test, adviceOnMissingTest(context, tree, failure.test)));
    } else if (!job) {
      notices.push_back(fmt::format("{} cannot be run at the bad revision, and is not bisected.",
                                    failure.title()));
    } else if (++problems <= options.mostProblems) {
      jobs.push_back(*job);
      std::ranges::move(jobsAlike(group, context, options, tree, report, notices),
                        std::back_inserter(jobs));
    }
  }
  if (problems > options.mostProblems)
    notices.push_back(fmt::format("The limit left {} without a search. For any that has no "
                                  "verdict, raise --max-problems, or choose with --test.",
                                  countOf(problems - options.mostProblems, "further problem")));
  return jobs;
}

Failure failureAskedFor(const BisectOptions &options, const std::string &test) {
  Failure failure = {.test = test};
  const bool isReproducer = options.commandCheck && options.command.empty();
  if (options.commandCheck) {
    failure.test = isReproducer ? std::string(baseName(options.input.path)) : options.command;
    failure.command = options.commandCheck->command;
  }
  if (isReproducer || !options.measure.empty()) {
    failure.kind = options.measure.empty() ? FailureKind::Crash : FailureKind::Measure;
    failure.signature.add("kind", std::string(nameOf(failure.kind)));
  }
  return failure;
}

std::optional<Pin> pinFor(const Context &context, const std::string &given,
                          const std::vector<Job> &jobs) {
  if (given.empty())
    return std::nullopt;
  const auto text = fs::is_directory(given) ? std::nullopt : readFile(given);
  if (!jobs.at(0).check.hasTestFile() || (text && jobs.size() > 1))
    throw Error("--pin-test needs lit tests, and with a file exactly one; choose it with --test");
  if (text)
    return Pin{.text = *text};
  const auto commit = context.requireRepository().tryResolve(given);
  if (!commit)
    throw Error(
        fmt::format("--pin-test '{}' is neither a file nor a revision; check the spelling", given));
  for (const Job &job : jobs)
    if (!context.requireRepository().read(*commit, job.check.path))
      throw Error(fmt::format(
          "--pin-test: revision {} has no {}; give a file instead, or choose with --test", given,
          job.check.path));
  return Pin{*commit};
}

} // namespace culprit
