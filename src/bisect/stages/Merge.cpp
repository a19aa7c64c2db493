// For a guilty merge: what it brought in is replayed onto its first parent, and searched.

#include "bisect/Stages.h"

#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Names the probe by commits that the user has.
void renameProbe(const MergeReplay &replay, ProbeRecord &probe) {
  for (std::string &id : probe.reverted)
    id = replay.originals.contains(id) ? replay.originals.at(id).id : id;
  if (probe.commit == replay.tip) {
    probe.commit = replay.replayed.end;
  } else if (replay.originals.contains(probe.commit) || probe.commit == replay.resolution) {
    const std::string part =
        probe.commit == replay.resolution
            ? "the whole merge"
            : "upstream up to " + shortId(replay.originals.at(probe.commit).id);
    probe.experiment = "with " + part + (probe.experiment.empty() ? "" : ", ") + probe.experiment;
    probe.commit = replay.start;
  }
}

struct InsideMerge {
  std::vector<MergeReplay> replays;
  /// Null where no part of the merge was singled out.
  std::shared_ptr<const Searched> search;
  /// Empty where the resolution is guilty.
  std::optional<CommitSummary> upstream;
  /// The commit that failed with lines missing, or "".
  std::string accused;

  void operator()(Verdict &verdict) const {
    verdict.upstream = upstream;
    verdict.byResolution = search && !upstream;
    if (search)
      std::ranges::copy(search->conclusion.control, std::back_inserter(verdict.control));
    else
      verdict.notes.emplace_back(
          "It is a merge, and replaying its commits singled out none of them.");
    if (const Strings &conflicts = replays[0].conflicts; !conflicts.empty())
      verdict.notes.push_back(
          fmt::format("The two sides conflict in {}.", shorten(join(conflicts, ", "), 300)));
    if (!accused.empty() && !upstream)
      verdict.notes.push_back(fmt::format(
          "{} fails when the conflicting lines of upstream are left out.", shortId(accused)));
    for (auto *probes : {&verdict.probes, &verdict.control})
      for (ProbeRecord &probe : *probes)
        for (const MergeReplay &replay : replays)
          renameProbe(replay, probe);
  }
};

StageResult searchInsideMerge(const Case &at) {
  const CommitRange &outer = at.latest->trials.range;
  const std::string &merge = outer[at.latest->position()].id;
  InsideMerge inside;
  // A commit that lost lines to a conflict may fail for that alone. So it is guilty only if it is
  // also found where the conflicts go the other way.
  for (const bool takesTheirs : {false, true}) {
    const MergeReplay &replay = inside.replays.emplace_back(
        at.request.repository, Replayed{merge, outer.bad().id, takesTheirs});
    if (replay.originals.empty())
      return {};
    announce(
        fmt::format("{} is a merge of {}, so it is replayed onto its first parent and searched.",
                    shortId(merge), countOf(replay.originals.size(), "commit")));
    const auto search =
        at.search(at.trialsOf({at.request.repository, replay.start, replay.tip}, replay.replayed));
    const std::string guilty =
        search->conclusion.singlesOut() ? search->trials.range[search->position()].id : "nobody";
    const auto original = replay.originals.find(guilty);
    if (replay.incomplete.contains(guilty) && !takesTheirs) {
      inside.accused = original->second.id;
      continue;
    }
    if (original != replay.originals.end() &&
        (!takesTheirs || original->second.id == inside.accused))
      inside.upstream = summarise(original->second);
    inside.search = inside.upstream || guilty == replay.resolution ? search : nullptr;
    break;
  }
  if (!inside.search)
    at.trialsOf(outer);
  return {inside.search, inside};
}

bool blamesMerge(const Case &at) {
  // Premerge's merge stands for its pull request.
  return at.latest && at.latest->conclusion.singlesOut() && at.request.origin.head.empty() &&
         !at.latest->trials.range.isBackwards() &&
         at.latest->conclusion.result.proof != Proof::Replay &&
         at.latest->trials.range[at.latest->position()].parents.size() > 1;
}

} // namespace

constexpr Stage mergeStage = {blamesMerge, searchInsideMerge};

} // namespace culprit
