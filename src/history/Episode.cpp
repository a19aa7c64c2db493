#include "history/Episode.h"

#include <cmath>
#include <span>

namespace culprit {
namespace {

/// Flakiness is judged on this many builds, and is over after `quietBuilds` without the failure.
constexpr size_t recentBuilds = 100;
constexpr size_t quietBuilds = 30;

const std::string &revisionOf(const Witness &witness) { return witness.build->summary.revision; }

/// A build that someone forced at an old commit neither starts a problem nor ends one.
std::vector<Witness> withoutStepsBack(const std::vector<Witness> &all, const Precedes &precedes) {
  std::vector<Witness> kept;
  for (const Witness &witness : all)
    if (kept.empty() || witness.shows == kept.back().shows ||
        !precedes(revisionOf(witness), revisionOf(kept.back())))
      kept.push_back(witness);
  return kept;
}

/// `recent` ends with `streak` builds that show the problem.
void judgeFlakiness(std::span<const Witness> recent, size_t streak, Episode &episode) {
  // A revert and a reland make two runs of failures, so it takes three.
  constexpr int runsOfAFlake = 3;
  int runs = 0;
  bool bothAtOneRevision = false;
  for (size_t index = 0; index < recent.size(); ++index) {
    const bool changes = index > 0 && recent[index].shows != recent[index - 1].shows;
    runs += recent[index].shows && (index == 0 || changes) ? 1 : 0;
    episode.failing += recent[index].shows ? 1 : 0;
    bothAtOneRevision |= changes && !revisionOf(recent[index]).empty() &&
                         revisionOf(recent[index]) == revisionOf(recent[index - 1]);
  }
  episode.witnesses = static_cast<int>(recent.size());
  // A flaky test can still break for good: then its old rate cannot explain the streak.
  const auto length = static_cast<double>(streak);
  const double rateBefore = (episode.failing - length + 1) / (episode.witnesses - length + 2);
  const bool steadyNow = streak >= 4 && std::pow(rateBefore, length) < 0.005;
  episode.flaky = (bothAtOneRevision || runs >= runsOfAFlake) && !steadyNow;
}

} // namespace

std::optional<Episode> episodeOf(const std::vector<Witness> &witnesses, const Precedes &precedes) {
  const std::vector<Witness> kept = withoutStepsBack(witnesses, precedes);
  size_t end = kept.size();
  while (end > 0 && !kept[end - 1].shows)
    --end;
  if (end == 0)
    return std::nullopt;
  size_t start = end - 1;
  Id firstRecorded = kept[start].build->id;
  for (; start > 0 && kept[start - 1].shows; --start)
    firstRecorded = std::min(firstRecorded, kept[start - 1].build->id);

  const bool open = end == kept.size();
  const auto first = std::ranges::find_if(kept, &Witness::shows);
  Episode episode = {{.url = kept[start].build->summary.url,
                      .good = start > 0 ? revisionOf(kept[start - 1]) : "",
                      .bad = revisionOf(kept[start]),
                      .lastBad = open ? "" : revisionOf(kept[end - 1]),
                      .fixed = open ? "" : revisionOf(kept[end]),
                      .builds = static_cast<int>(end - start),
                      .open = open,
                      .log = kept[start].build->summary.log},
                     firstRecorded,
                     first->build->summary.finishedAt,
                     kept[end - 1].build->summary.finishedAt,
                     first->build != kept[start].build};
  if (kept.size() - end < quietBuilds)
    judgeFlakiness(std::span(kept).last(std::min(kept.size(), recentBuilds)),
                   open ? std::min(end - start, recentBuilds) : 0, episode);
  return episode;
}

std::pair<std::string, std::string>
intersect(const std::vector<std::pair<std::string, std::string>> &ranges,
          const Precedes &precedes) {
  std::string older;
  std::string newer;
  for (const auto &[from, to] : ranges)
    if (!to.empty() && (newer.empty() || precedes(to, newer)))
      std::tie(older, newer) = std::tie(from, to);
  for (const auto &[from, to] : ranges)
    if (!from.empty() && from != newer && (to == newer || precedes(from, newer)) &&
        (older.empty() || precedes(older, from)))
      older = from;
  return {older, newer};
}

} // namespace culprit
