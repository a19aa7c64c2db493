#include "bisect/Stages.h"

#include "locate/Suspects.h"
#include "sys/Progress.h"

#include <fmt/format.h>

namespace culprit {
namespace {

constexpr std::array stages = {&sharedStage,  &transplantStage, &measureStage,
                               &rangeStage,   &extendStage,     &beforeRangeStage,
                               &goneStage,    &mergeStage,      &isolateStage,
                               &explainStage, &restateStage,    &otherFailuresStage};

/// Empty where no stage has searched.
std::optional<Verdict> runStages(Case &at) {
  std::vector<StageResult> results;
  for (const Stage *stage : stages)
    if (stage->applies(at))
      if (const auto &search = results.emplace_back(stage->run(at)).search)
        at.latest = search;
  Verdict verdict;
  for (const StageResult &result : results)
    if (result.describe)
      result.describe(verdict);
  return at.latest ? std::optional(verdict) : std::nullopt;
}

/// The pull request on which the bot commented, or the range's only commit.
std::optional<CommitSummary> accusedOf(const CommitRange &range, int pullRequest) {
  for (size_t position = 1; position <= range.size(); ++position)
    if (range.size() == 1 ||
        (pullRequest != 0 && pullRequestOf(range[position].subject) == pullRequest))
      return summarise(range[position]);
  return std::nullopt;
}

} // namespace

Answers decide(const Request &request, const std::vector<Job> &jobs, Executor &executor,
               Journal &journal) {
  const BisectOptions &options = request.options;
  Answers answers;
  Lessons lessons = {.searchesLeft = options.mostProblems};
  std::string stopped;
  for (const Job &job : jobs) {
    Experiment experiment(executor, journal, {job.failure}, options.fresh);
    Case at = {request, job, experiment, lessons};
    std::optional<Verdict> verdict;
    try {
      verdict = stopped.empty() ? runStages(at) : std::nullopt;
    } catch (const Interrupted &interruption) {
      stopped = interruption.what();
    } catch (const MachineTrouble &trouble) {
      stopped = trouble.what();
      announce("culprit: error: " + stopped);
    }
    if (!stopped.empty())
      verdict = {.probes = experiment.records(),
                 .notes = {fmt::format("The bisection stopped: {}.", stopped)},
                 .rangeSize = request.range.size()};
    if (!verdict)
      continue;
    verdict->builds = experiment.builds;
    if (!options.unattended && !options.findFix)
      verdict->accused = accusedOf(request.range, request.origin.pullRequest);
    answers[job.index] = {*verdict, experiment.wasReproduced()
                                        ? std::optional(experiment.question.failure)
                                        : std::nullopt};
  }
  return answers;
}

} // namespace culprit
