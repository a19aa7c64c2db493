#include "bisect/Stages.h"

#include "locate/Suspects.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

void onGuiltyCommit(const Searched &searched, const Case &at, Verdict &verdict) {
  const RangeTrials &trials = searched.trials;
  const Conclusion &conclusion = searched.conclusion;
  const Request &request = at.request;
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
                       "--confidence 0.999 allows, or states that fail in another way.");
  // These two are in nobody's history.
  if (!request.origin.head.empty() ||
      (request.options.uncommitted && guilty.id == request.origin.bad))
    return;
  Strings files;
  addOnce(files, trials.check.path);
  for (const FileChange &change : range.changes(position))
    if (std::ranges::count(request.findings.at(at.job.index).implementation, change.path,
                           &ImplementationFile::path) > 0)
      addOnce(files, change.path);
  const auto head = request.context.requireRepository().tryResolve("HEAD");
  const bool headIsNewer = head && isAncestor(trials.repository, range.bad().id, *head);
  describeLaterCommits(trials.repository, guilty, headIsNewer ? *head : range.bad().id, files,
                       verdict);
}

Strings onMissingFailure(const Trial &badEnd, const Case &at) {
  const Origin &origin = at.request.origin;
  const BotConfiguration &bot = origin.configuration;
  const Strings &settings = at.experiment.termsFor(badEnd).recipe->settings;
  Strings notes = {fmt::format("The bad end was built with {}; the log is {}.",
                               settings.empty() ? "the default settings" : shellJoin(settings),
                               at.experiment.recordOf(badEnd)->log)};
  if (const Repository &checkout = at.request.context.requireRepository();
      !at.options().uncommitted && !at.options().unattended &&
      checkout.tryResolve("HEAD") == badEnd.source.commit &&
      !checkout.tryGit({"--no-optional-locks", "status", "--porcelain", "--untracked-files=no"})
           .value_or("")
           .empty())
    notes.insert(notes.begin(),
                 "The checkout has uncommitted changes, which were not built. If the "
                 "failure shows with them, pass --uncommitted.");
  if (!bot.unmatched.empty() && at.options().search.remote.empty())
    notes.push_back(fmt::format("The bot differs from this host: {}.", join(bot.unmatched, "; ")));
  if (!bot.known && !at.options().input.path.empty())
    notes.push_back(
        fmt::format("The bot's configuration is unknown; {}pass it with --cmake-arg.",
                    origin.url.empty() || origin.premerge ? "" : "fetch it with --follow, or "));
  return notes;
}

void addNotes(const Searched &searched, const Case &at, Verdict &verdict) {
  const Trial goodEnd = searched.trials.at(0);
  const ProbeRecord *good = at.experiment.recordOf(goodEnd);
  Strings &notes = verdict.notes;
  if (verdict.status == Status::Found)
    onGuiltyCommit(searched, at, verdict);
  if (verdict.status == Status::NotReproduced && at.job.check.measure.empty())
    append(notes, onMissingFailure(searched.trials.at(searched.trials.range.size()), at));
  if (verdict.status == Status::AlreadyFailing &&
      std::ranges::any_of(at.experiment.storedRuns(goodEnd), &RunResult::expected))
    notes.emplace_back("At the good end the test is marked XFAIL, which hid the failure from the "
                       "bot; the range may have removed that mark too early.");
  if (verdict.status == Status::AlreadyFailing && at.request.origin.premerge)
    notes.emplace_back("The base fails too, without the pull request.");
  if (verdict.status == Status::Ambiguous && good != nullptr &&
      good->outcome == Outcome::Untestable)
    notes.emplace_back(
        "The good end could not be tested, so the failure may be older than the range.");
}

} // namespace

void placeProbes(const CommitRange &range, std::vector<ProbeRecord> &probes) {
  for (ProbeRecord &probe : probes)
    for (const std::string &commit :
         probe.reverted.empty() ? Strings{probe.commit} : probe.reverted)
      if (const auto position = range.positionOf(commit))
        probe.positions.push_back(*position);
}

Verdict verdictOf(const Searched &searched, const Case &at) {
  const CommitRange &range = searched.trials.range;
  Verdict verdict = searched.conclusion.verdict();
  verdict.rangeSize = range.size();
  verdict.positions = searched.conclusion.result.positions;
  for (const size_t position : verdict.positions)
    verdict.commits.push_back(summarise(range.changer(position)));
  for (const size_t position : searched.conclusion.also)
    verdict.also.push_back(summarise(range.changer(position)));
  verdict.probes = at.experiment.records();
  placeProbes(range, verdict.probes);
  addNotes(searched, at, verdict);
  return verdict;
}

StageResult answeredBy(const std::shared_ptr<const Searched> &search, const Case &at) {
  return {search, [search, &at](Verdict &verdict) { verdict = verdictOf(*search, at); }};
}

} // namespace culprit
