#include "cli/Bisection.h"

#include "cli/RangeOracle.h"
#include "culprit/support/Error.h"
#include "explain/Diagnose.h"
#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/core.h>

#include <deque>

namespace culprit {
namespace {

/// Why the bad end could not be tested, or how it fails where no log says how it should.
std::string symptomOf(Inquiry &inquiry, const Finding &finding, const Verdict &verdict) {
  const ProbeRecord &badEnd = inquiry.records().front();
  const bool unvouched =
      verdict.status == Status::AlreadyFailing && finding.failure.kind == FailureKind::Unknown;
  if (badEnd.outcome != Outcome::Untestable && !unvouched)
    return "";
  const bool ran = badEnd.testSeconds > 0 && inquiry.failure.kind != FailureKind::Timeout;
  return badEnd.reason + "\n" +
         (ran ? inquiry.prober.capture(inquiry.trialAt(inquiry.range.size())) : "");
}

} // namespace

Bisection::Bisection(const Context &context, Prober &prober, const Origin &origin,
                     std::optional<std::string> pinned)
    : context(context), prober(prober), origin(origin), pinned(std::move(pinned)) {}

std::vector<Doubt> Bisection::run(const std::vector<Job> &jobs, const CommitRange &range) {
  std::deque<Inquiry> inquiries;
  std::vector<Inquiry *> later;
  for (const Job &job : jobs) {
    later.push_back(
        &inquiries.emplace_back(prober, range, job.check, job.finding->failure, pinned));
    prober.retryIfUnsettled(later.back()->trialAt(range.size()), job.finding->failure.signature);
  }
  Stopper stopper;
  std::vector<Doubt> doubts;
  for (size_t index = 0; index < jobs.size(); ++index) {
    Inquiry &inquiry = inquiries[index];
    Finding &finding = *jobs[index].finding;
    later.erase(later.begin());
    const size_t buildsBefore = prober.builds();
    std::optional<CommitRange> wider;
    Verdict verdict = stopper.attempt(finding, range, [&] {
      Verdict inRange = decide(inquiry, finding, later);
      if (std::string symptom = symptomOf(inquiry, finding, inRange); !symptom.empty())
        doubts.push_back({jobs[index], finding.failure, std::move(symptom)});
      return inRange.status == Status::AlreadyFailing && context.options.extend
                 ? extendBackwards(inquiry, finding, std::move(inRange), wider)
                 : inRange;
    });
    verdict.probes.insert(verdict.probes.begin(), inquiry.records().begin(),
                          inquiry.records().end());
    verdict.builds = static_cast<int>(prober.builds() - buildsBefore) +
                     (finding.verdict ? finding.verdict->builds : 0);
    placeInRange(verdict, wider ? *wider : range);
    // With only --test, the first run is all that is known of the failure.
    if (finding.failure.kind == FailureKind::Unknown && inquiry.wasReproduced())
      finding.failure = inquiry.failure;
    finding.verdict = std::move(verdict);
  }
  return doubts;
}

Verdict Bisection::decide(Inquiry &inquiry, const Finding &finding,
                          const std::vector<Inquiry *> &later) {
  const CommitRange &range = inquiry.range;
  const SearchOptions options = searchOptionsFor(context, inquiry.check);
  RangeOracle oracle(inquiry, later);
  const Tally badEnd = runEnd(oracle, range.size(), options);
  if (badEnd.failures > 0)
    oracle.costs.emplace(inquiry);
  oracle.probed({range.size()}, range.size());
  if (badEnd.failures == 0)
    return explainAbsence(inquiry);

  // The failure as it shows here says more than a test's name, or a cut log.
  std::vector<Suspect> suspects = finding.suspects;
  if (finding.failure.kind == FailureKind::Unknown || suspects.empty()) {
    const Tree tree = {prober.repository(), range.bad().id};
    Mapper mapper(context.rules, tree, context.indexCache());
    const Subject subject = {inquiry.test, inquiry.failure, {}, inquiry.isPinned()};
    suspects = weighSuspects(gatherClues(subject, range, tree, context.rules, mapper), range);
  }
  const bool allowReverts =
      context.options.proof != "boundary" && context.options.build.prebuilt.empty();
  const SearchResult result =
      search(candidatesOf(inquiry, *oracle.costs, suspects, allowReverts), badEnd, oracle, options);

  Verdict verdict = verdictOf(result, range);
  if (result.status == Status::AlreadyFailing && !context.options.extend)
    verdict.notes.emplace_back(origin.premerge ? "The base fails too, without the pull request."
                                               : "--extend searches further back for a good end.");
  if (const ProbeRecord *good = inquiry.recordOf(inquiry.trialAt(0));
      result.status == Status::Ambiguous && good != nullptr && good->outcome == Outcome::Untestable)
    verdict.notes.emplace_back(
        "The good end could not be tested, so the failure may be older than the range.");
  if (result.status == Status::Found)
    convict(inquiry, result, finding, verdict);
  return verdict;
}

void Bisection::convict(Inquiry &inquiry, const SearchResult &result, const Finding &finding,
                        Verdict &verdict) const {
  const CommitRange &range = inquiry.range;
  const size_t position = result.positions.front();
  const Proof proof = result.proof.value_or(Proof::Boundary);
  const bool byRevert = proof == Proof::Revert;
  const Trial passing = byRevert ? inquiry.trialOf({range.size(), {position}}).value_or(Trial())
                                 : inquiry.trialAt(position - 1);
  const bool baseKnown = !origin.base.empty() && prober.repository().tryResolve(origin.base);
  verdict.diagnosis =
      diagnose({inquiry, context.rules, position, proof, passing,
                inquiry.trialAt(byRevert ? range.size() : position), baseKnown ? origin.base : "",
                context.indexCache(), context.options.explain});
  const GitCommit &guilty = range[position];
  if (guilty.parents.size() > 1 && origin.head.empty())
    verdict.notes.push_back(fmt::format(
        "It is a merge. To search the merged branch, pass --bad {} --good $(git merge-base {} {}).",
        shortId(guilty.parents[1]), shortId(guilty.parents[0]), shortId(guilty.parents[1])));
  Strings files;
  addOnce(files, inquiry.check.path);
  for (const FileChange &change : range.changes(position))
    if (std::ranges::count(finding.implementation, change.path, &ImplementationFile::path) > 0)
      addOnce(files, change.path);
  const auto head = context.requireRepository().tryResolve("HEAD");
  const bool headIsNewer = head && isAncestor(prober.repository(), range.bad().id, *head);
  if (origin.head.empty())
    append(verdict.notes,
           aftermathOf(prober.repository(), guilty, headIsNewer ? *head : range.bad().id, files));
}

Verdict Bisection::explainAbsence(Inquiry &inquiry) const {
  Verdict verdict = {Status::NotReproduced};
  const ProbeRecord badEnd = inquiry.records().front();
  if (const auto stale =
          badEnd.outcome == Outcome::Good ? findStaleOutput(inquiry) : std::nullopt) {
    verdict.diagnosis = stale->diagnosis;
    verdict.status = stale->position != 0 ? Status::Found : Status::Ambiguous;
    if (stale->position != 0)
      verdict.proof = Proof::Replay;
    for (size_t position = 1; position <= inquiry.range.size(); ++position)
      if (stale->position == 0 || stale->position == position)
        verdict.commits.push_back(summarise(inquiry.range[position]));
    return verdict;
  }
  const BotConfiguration &bot = origin.configuration;
  verdict.notes.push_back(fmt::format(
      "It was built here with {}; the log is {}.",
      prober.recipe().settings.empty() ? "CMake's defaults" : shellJoin(prober.recipe().settings),
      badEnd.log));
  if (!bot.unmatched.empty())
    verdict.notes.push_back(
        fmt::format("The bot differs from this host: {}.", join(bot.unmatched, "; ")));
  if (!bot.known && !context.options.input.empty())
    verdict.notes.push_back(
        fmt::format("The bot's configuration is unknown; {}pass it with --cmake-arg.",
                    origin.url.empty() || origin.premerge ? "" : "fetch it with --follow, or "));
  return verdict;
}

Verdict Bisection::extendBackwards(const Inquiry &inquiry, const Finding &finding, Verdict verdict,
                                   std::optional<CommitRange> &searched) {
  const Repository &repository = prober.repository();
  std::string bad = inquiry.range.good().id;
  std::string reached = bad;
  for (size_t step = std::max<size_t>(inquiry.range.size(), 4);; step *= 2) {
    const Strings older = split(repository.git({"rev-list", "--first-parent",
                                                fmt::format("--max-count={}", step + 1), reached}),
                                "\n");
    if (older.size() < 2) {
      verdict.notes.push_back(
          fmt::format("No good end was found back to {}, where this clone's history starts.",
                      shortId(reached)));
      return verdict;
    }
    reached = older.back();
    const CommitRange range(repository, reached, bad);
    Inquiry earlier(prober, range, inquiry.trialAt(0).check, inquiry.failure, pinned);
    const Outcome outcome = earlier.observeSteadily(earlier.trialAt(0));
    announce(fmt::format("extending: {} is {}", shortId(reached), nameOf(outcome)));
    if (outcome == Outcome::Good || outcome == Outcome::Absent) {
      searched = range;
      Inquiry wider(prober, range, earlier.check, inquiry.failure, pinned);
      Verdict found = decide(wider, {finding.failure, finding.implementation}, {});
      found.probes = wider.records();
      found.probes.insert(found.probes.begin(), verdict.probes.begin(), verdict.probes.end());
      found.notes.push_back(fmt::format(
          "The given good end fails too, so the range was extended back to {}.", shortId(reached)));
      return found;
    }
    verdict.probes.push_back(earlier.records().front());
    if (outcome == Outcome::Bad && earlier.testAt(0) == earlier.check.path)
      bad = reached;
  }
}

} // namespace culprit
