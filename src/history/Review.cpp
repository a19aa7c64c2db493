#include "history/Review.h"

#include "ci/LogOrder.h"
#include "history/Testimony.h"
#include "text/Json.h"

namespace culprit {
namespace {

/// Of one builder. A problem that is older keeps the start that an earlier run found.
constexpr int buildsReviewed = 500;
constexpr int testsListed = 10;

/// Files may arrive in any order. Numbered names correct it, and the commits' ancestry those.
void putFilesInOrder(std::vector<StoredBuild> &builds, const std::optional<Repository> &checkout) {
  if (builds.empty() || builds.back().summary.log.empty())
    return;
  std::map<Id, std::string> names;
  std::set<std::string> shapes;
  Strings revisions;
  for (const StoredBuild &build : builds) {
    const NamedPlace place(build.summary.log);
    names[build.id] = place.sortable;
    shapes.insert(place.shape);
    revisions.push_back(build.summary.revision);
  }
  if (shapes.size() == 1)
    std::ranges::stable_sort(
        builds, {}, [&](const StoredBuild &build) -> auto & { return names.at(build.id); });
  const auto ranks =
      checkout ? ancestryRanks(*checkout, revisions) : std::map<std::string, size_t>();
  const auto isRanked = [&](const StoredBuild &build) {
    return ranks.contains(build.summary.revision);
  };
  std::vector<StoredBuild> ranked;
  std::ranges::copy_if(builds, std::back_inserter(ranked), isRanked);
  std::ranges::stable_sort(
      ranked, {}, [&](const StoredBuild &build) { return ranks.at(build.summary.revision); });
  auto next = ranked.begin();
  for (StoredBuild &build : builds)
    if (isRanked(build))
      build = *next++;
}

ProblemState stateOf(const Failure &failure, const std::vector<Episode> &episodes) {
  const bool open = std::ranges::any_of(episodes, [](auto &one) { return one.hit.open; });
  if (failure.kind == FailureKind::Infra)
    return open ? ProblemState::Infrastructure : ProblemState::Fixed;
  if (!open && std::ranges::any_of(episodes, [](auto &one) { return !one.hit.disabled.empty(); }))
    return ProblemState::Disabled;
  // One bot's flakiness does not excuse a failure that another has in build after build.
  const bool steady = std::ranges::any_of(episodes, [](const Episode &one) {
    return one.hit.open && !one.flaky && one.hit.builds >= 3;
  });
  if (!steady && std::ranges::any_of(episodes, &Episode::flaky))
    return ProblemState::Flaky;
  if (!open && std::ranges::any_of(episodes, [](auto &one) { return !one.hit.vanished.empty(); }))
    return ProblemState::Vanished;
  return open ? ProblemState::Ongoing : ProblemState::Fixed;
}

/// The witnesses tell only that the failure has gone, and not whether the test has passed.
void applyTestimony(const Testimony &testimony, BotHit &hit) {
  if (!testimony.disabled.empty())
    std::tie(hit.disabled, hit.disabledAt) = std::tie(testimony.disabled, testimony.since);
  else if (!hit.open && !testimony.doubt.empty())
    std::tie(hit.vanished, hit.vanishedAt) = std::tie(testimony.doubt, testimony.since);
  if (!hit.disabled.empty() || !hit.vanished.empty()) {
    hit.open = false;
    hit.lastBad = hit.fixed = "";
  } else if (!hit.open && testimony.passedAt) {
    hit.fixed = *testimony.passedAt;
  }
}

/// The first recorded build of those that make the problem what it is now.
Id firstEvidence(const std::vector<Episode> &episodes, bool open) {
  Id first = INT64_MAX;
  for (const Episode &episode : episodes)
    if (episode.hit.open || !open)
      first = std::min(first, episode.firstRecorded);
  return first;
}

void summarise(const std::vector<Episode> &episodes, const Precedes &precedes, Problem &problem) {
  std::vector<std::pair<std::string, std::string>> starts;
  std::vector<std::pair<std::string, std::string>> ends;
  const bool fixed = problem.state == ProblemState::Fixed;
  double failing = 0;
  double witnesses = 0;
  for (const Episode &episode : episodes) {
    const BotHit &hit = problem.bots.emplace_back(episode.hit);
    if (problem.firstSeen == 0 || episode.firstSeen < problem.firstSeen)
      problem.firstSeen = episode.firstSeen;
    problem.lastSeen = std::max(problem.lastSeen, episode.lastSeen);
    failing += episode.failing;
    witnesses += episode.witnesses;
    if (!hit.premerge && (hit.open || problem.state >= ProblemState::Disabled))
      starts.emplace_back(hit.good, hit.bad);
    if (!hit.premerge && fixed)
      ends.emplace_back(hit.lastBad, hit.fixed);
  }
  std::ranges::stable_partition(problem.bots, &BotHit::open);
  if (problem.state == ProblemState::Flaky) {
    problem.failureRate = rounded(failing / witnesses);
  } else if (problem.state != ProblemState::Infrastructure) {
    std::tie(problem.good, problem.bad) = intersect(starts, precedes);
    std::tie(problem.lastBad, problem.fixed) = intersect(ends, precedes);
  }
}

} // namespace

void sortByImpact(std::vector<Finding> &findings) {
  std::ranges::stable_sort(findings, {}, [](const Finding &finding) {
    const Problem &problem = finding.problem.value();
    return std::tuple(problem.state == ProblemState::Fixed, problem.mark.silences(), problem.state,
                      -static_cast<int>(problem.openBots()), -problem.testCount,
                      finding.failure.title(), finding.failure.signature.str());
  });
}

Review::Review(const Context &context, History &history, Precedes precedes)
    : context(context), history(history), sources(context), precedes(std::move(precedes)),
      reportedThrough(history.reportedThrough()), builders(history.builders()) {}

const std::vector<StoredBuild> &Review::buildsOf(Id builder) {
  const auto [entry, isNew] = builds.try_emplace(builder);
  if (isNew) {
    // A failure that dropped out of sight would pass for fixed.
    entry->second = history.buildsOf(
        builder, std::max(buildsReviewed, history.buildsSinceOpenProblems(builder)));
    putFilesInOrder(entry->second, context.repository);
  }
  return entry->second;
}

std::vector<Episode> Review::episodesOf(const StoredProblem &problem) {
  const std::map<Id, std::set<Id>> sightings = history.sightingsOf(problem.standing.id);
  // Ids tell only which builder a parallel sweep reached first.
  std::map<std::pair<std::string, std::string>, Id> byName;
  for (const auto &[id, seenIn] : sightings)
    byName[{builders.at(id).name, builders.at(id).source}] = id;
  std::vector<Episode> episodes;
  for (const auto &[name, id] : byName) {
    const SweptBuilder &builder = builders.at(id);
    const Testimony testimony = testimonyOf({problem, id, builder, buildsOf(id), sightings.at(id)},
                                            history, sources, precedes);
    auto episode = episodeOf(testimony.witnesses, precedes);
    if (!episode)
      continue;
    BotHit &hit = episode->hit;
    hit.builder = builder.name;
    hit.premerge = builder.premerge;
    applyTestimony(testimony, hit);
    episode->flaky &= !builder.retired;
    const auto before = std::ranges::find(problem.standing.bots, hit.builder, &BotHit::builder);
    // Its first builds are pruned, or too long ago to be read.
    if (hit.good.empty() && before != problem.standing.bots.end() && !before->bad.empty() &&
        (!before->good.empty() || before->open) && before->bad != hit.bad &&
        !precedes(hit.bad, before->bad)) {
      std::tie(hit.url, hit.good, hit.bad) = std::tie(before->url, before->good, before->bad);
      episode->firstRecorded = 0;
    }
    if (hit.open)
      red[problem.standing.id].push_back(&builder);
    episodes.push_back(*episode);
  }
  return episodes;
}

void Review::reviewVerdict(StoredProblem &stored, const Problem &problem,
                           const std::vector<Episode> &episodes) {
  Unchecked &news = unchecked[problem.id];
  const Id evidence = firstEvidence(episodes, problem.openBots() > 0);
  for (const auto &[test, build] : history.testsSince(problem.id, evidence)) {
    news.tests.push_back(test);
    news.hasNewTest |= build > stored.judgedThrough;
  }
  if (!stored.verdict || stored.verdict->status == Status::Flaky)
    return;
  for (const Episode &episode : episodes)
    if (episode.hit.open && !episode.hit.premerge && episode.firstRecorded > stored.judgedThrough)
      news.builders.push_back(episode.hit.builder);
  // A failure that went away and came back, on whichever bot, may be another commit's fault.
  const bool cameBack = evidence > stored.judgedThrough;
  const bool rangeChanged =
      problem.state <= ProblemState::Ongoing &&
      (problem.good != stored.standing.good || problem.bad != stored.standing.bad);
  const bool mayNowAnswer =
      stored.verdict->status != Status::Found && (rangeChanged || !news.builders.empty());
  if (cameBack || mayNowAnswer) {
    stored.verdict.reset();
    news.builders.clear();
    history.saveVerdict(problem.id, std::nullopt);
  }
}

Finding Review::review(Id id) {
  StoredProblem stored = history.problem(id);
  const std::vector<Episode> episodes = episodesOf(stored);
  Problem problem = {
      .id = id, .state = stateOf(stored.failure, episodes), .firstSeen = stored.standing.firstSeen};
  summarise(episodes, precedes, problem);
  history.listTests(problem, testsListed);

  const Id evidence = firstEvidence(episodes, problem.openBots() > 0);
  const bool recurs = std::ranges::any_of(episodes, &Episode::recurs);
  const bool flaky = problem.state == ProblemState::Flaky;
  // A slow bot that only now reaches a known fault does not make it new again.
  const bool neverReported = std::ranges::all_of(history.sightingsOf(id), [&](auto &builder) {
    return *builder.second.begin() > reportedThrough;
  });
  problem.isNew = neverReported || (!flaky && recurs && evidence > reportedThrough);
  if (problem.isNew && problem.state == ProblemState::Ongoing)
    problem.state = ProblemState::New;
  reviewVerdict(stored, problem, episodes);
  Finding finding = {.failure = stored.failure, .verdict = stored.verdict, .problem = problem};
  // What was said of one outbreak does not hold for the next.
  if (Mark &mark = stored.mark; !flaky && problem.openBots() > 0 &&
                                evidence > stored.markedThrough &&
                                (mark.overruled || !mark.acknowledged.empty())) {
    mark = {.mutedUntil = mark.mutedUntil};
    history.saveMark(id, mark);
  }
  applyMark(stored.mark, finding);
  applyVerdict(finding);
  return finding;
}

std::vector<Finding> Review::findings() {
  std::vector<Finding> all;
  for (const Id id : history.liveProblems())
    all.push_back(review(id));
  sortByImpact(all);
  return all;
}

void Review::reloadBuilders() {
  for (const auto &[id, builder] : history.builders())
    builders[id] = builder;
}

std::vector<const SweptBuilder *> Review::redBuilders(const Problem &problem) const {
  const auto found = red.find(problem.id);
  return found != red.end() ? found->second : std::vector<const SweptBuilder *>();
}

std::vector<const SweptBuilder *> Review::greenBuilders(const Problem &problem) {
  std::vector<const SweptBuilder *> green;
  for (const auto &[id, builder] : builders) {
    if (builder.retired || builder.premerge || buildsOf(id).empty() ||
        std::ranges::count(problem.bots, builder.name, &BotHit::builder) > 0)
      continue;
    const BuildSummary &last = buildsOf(id).back().summary;
    if (last.colour == BuildColour::Green &&
        (last.revision == problem.bad || precedes(problem.bad, last.revision) ||
         (last.finishedAt >= problem.lastSeen && !precedes(last.revision, problem.bad))))
      green.push_back(&builder);
  }
  return green;
}

std::vector<BuilderRow> Review::grid() {
  std::vector<BuilderRow> rows;
  for (const auto &[id, builder] : builders) {
    if (builder.retired || buildsOf(id).empty())
      continue;
    BuilderRow &row = rows.emplace_back(BuilderRow{builder.name});
    for (const StoredBuild &build : buildsOf(id))
      row.builds.push_back(build.summary);
  }
  std::ranges::sort(rows, {}, [](const BuilderRow &row) {
    return std::pair(row.builds.back().colour == BuildColour::Green, std::string_view(row.name));
  });
  return rows;
}

void applyMark(const Mark &mark, Finding &finding) {
  Mark &own = finding.problem.value().mark = mark;
  if (own.mutedUntil <= std::time(nullptr))
    own.mutedUntil = 0;
  if (!mark.overruled)
    return;
  finding.verdict.reset();
  if (mark.culprit)
    finding.verdict = {
        .status = Status::Found,
        .commits = {*mark.culprit},
        .notes = {"An owner of the bots named this commit; culprit has not proved it."}};
}

void applyVerdict(Finding &finding) {
  if (!finding.problem || !finding.verdict || finding.verdict->status != Status::Flaky ||
      finding.problem->state > ProblemState::Ongoing)
    return;
  // A flake that has since broken for good is no longer explained by its verdict.
  constexpr double chance = 0.005;
  const double rate = finding.verdict->failureRate;
  if (std::ranges::any_of(finding.problem->bots, [&](const BotHit &hit) {
        return hit.open && hit.builds >= 4 && std::pow(rate, hit.builds) < chance;
      }))
    return;
  finding.problem->state = ProblemState::Flaky;
  finding.problem->failureRate = rate;
}

} // namespace culprit
