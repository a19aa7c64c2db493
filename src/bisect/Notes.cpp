#include "bisect/Notes.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

void onGuiltyCommit(const Conclusion &conclusion, const RangeTrials &trials, const Finding &finding,
                    const Verdicts &given, Verdict &verdict) {
  const CommitRange &range = trials.range;
  const size_t position = conclusion.result.positions[0];
  const GitCommit &guilty = range[position];
  Strings &notes = verdict.notes;
  if (range.isBackwards())
    return;
  if (const size_t earlier = conclusion.result.superseded; earlier != 0)
    notes.push_back(fmt::format(
        "{} failed in the same way earlier in the range, and that was reverted or fixed.",
        shortId(range[earlier].id)));
  if (!conclusion.result.revertHelps.value_or(true))
    notes.push_back(fmt::format("The bad end still fails without this commit{}.",
                                conclusion.also.empty() ? ", so something else is wrong there too"
                                                        : ", because a later one breaks it too"));
  if (const size_t breaker = conclusion.result.without; breaker != 0)
    notes.push_back(
        fmt::format("{} breaks the build here, so both sides of the proof are without it.",
                    shortId(range[breaker].id)));
  if (conclusion.result.sourcesOnly)
    notes.emplace_back("The proof reverts only edits to .cpp files, which was enough and spared "
                       "a long build.");
  if (conclusion.result.skippedLateCheck)
    notes.emplace_back("A later commit may be needed for the failure too. Checking that would take "
                       "long builds, which "
                       "--confidence 0.999 allows, or states that do not build.");
  // These two are in nobody's history.
  if (!given.origin.head.empty() || (given.options.uncommitted && guilty.id == given.origin.bad))
    return;
  if (guilty.parents.size() > 1 && !given.executor.takesPatches())
    notes.push_back(fmt::format(
        "It is a merge. To search the merged branch, pass --bad {} --good $(git merge-base {} {}).",
        shortId(guilty.parents[1]), shortId(guilty.parents[0]), shortId(guilty.parents[1])));
  Strings files;
  addOnce(files, trials.check.path);
  for (const FileChange &change : range.changes(position))
    if (std::ranges::count(finding.implementation, change.path, &ImplementationFile::path) > 0)
      addOnce(files, change.path);
  const auto head = given.context.requireRepository().tryResolve("HEAD");
  const bool headIsNewer = head && isAncestor(trials.repository, range.bad().id, *head);
  describeLaterCommits(trials.repository, guilty, headIsNewer ? *head : range.bad().id, files,
                       verdict);
}

Strings onMissingFailure(const ProbeRecord &badEnd, const Verdicts &given) {
  const Origin &origin = given.origin;
  const BotConfiguration &bot = origin.configuration;
  const Strings settings = given.recipe().settings;
  Strings notes = {fmt::format("The bad end was built with {}; the log is {}.",
                               settings.empty() ? "the default settings" : shellJoin(settings),
                               badEnd.log)};
  if (!bot.unmatched.empty() && given.options.search.remote.empty())
    notes.push_back(fmt::format("The bot differs from this host: {}.", join(bot.unmatched, "; ")));
  if (!bot.known && !given.options.input.path.empty())
    notes.push_back(
        fmt::format("The bot's configuration is unknown; {}pass it with --cmake-arg.",
                    origin.url.empty() || origin.premerge ? "" : "fetch it with --follow, or "));
  return notes;
}

Strings onFailingGoodEnd(const RangeTrials &trials, Experiment &experiment, const Verdicts &given) {
  Strings notes;
  if (experiment.failsAsExpected(trials.at(0)))
    notes.emplace_back("At the good end the test is marked XFAIL, which hid the failure from the "
                       "bot; the range may have removed that mark too early.");
  if (given.origin.premerge)
    notes.emplace_back("The base fails too, without the pull request.");
  return notes;
}

} // namespace

void addNotes(const Conclusion &conclusion, const RangeTrials &trials, Experiment &experiment,
              const Finding &finding, const Verdicts &given, Verdict &verdict) {
  const ProbeRecord *goodEnd = experiment.recordOf(trials.at(0));
  const ProbeRecord *badEnd = experiment.recordOf(trials.at(trials.range.size()));
  const Status status = conclusion.result.status;
  if (status == Status::Found)
    onGuiltyCommit(conclusion, trials, finding, given, verdict);
  else if (conclusion.neverPassed)
    verdict.notes.emplace_back(
        "This commit adds the test, which fails there and on the code before it. Either the test "
        "is wrong, or this machine or this configuration lacks something that it needs.");
  else if (status == Status::NotReproduced && badEnd != nullptr)
    append(verdict.notes, onMissingFailure(*badEnd, given));
  else if (status == Status::AlreadyFailing)
    append(verdict.notes, onFailingGoodEnd(trials, experiment, given));
  else if (status == Status::Ambiguous && goodEnd != nullptr &&
           goodEnd->outcome == Outcome::Untestable)
    verdict.notes.emplace_back(
        "The good end could not be tested, so the failure may be older than the range.");
}

} // namespace culprit
