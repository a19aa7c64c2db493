#include "bisect/InsideMerge.h"

#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// A line of commits that exists only in culprit's repository: the merge's first parent, each
/// merged commit on top of it, what the merge's author changed besides, and the rest of the range.
class MergeReplay {
public:
  MergeReplay(const Repository &repository, const GitCommit &merge, const GitCommit &badEnd)
      : start(merge.parents[0]), tip(start), repository(repository), badEnd(badEnd.id) {
    Strings arguments = {"rev-list", "--first-parent", "--reverse", "^" + start};
    arguments.insert(arguments.end(), merge.parents.begin() + 1, merge.parents.end());
    for (const std::string &id : split(repository.git(arguments), "\n")) {
      checkInterrupt();
      const GitCommit commit = repository.commit(id);
      tip = commitOverlay(repository, tip, pickAroundConflicts(repository, tip, id, conflicts),
                          commit.message);
      originals[tip] = commit;
    }
    resolution = goTo(merge.tree, "Resolve the conflicts");
    goTo(badEnd.tree, "Go on to the bad end");
  }

  /// Names the probe by commits that the user has.
  void rename(ProbeRecord &probe) const {
    for (std::string &id : probe.reverted)
      id = originals.contains(id) ? originals.at(id).id : id;
    if (probe.commit == tip) {
      probe.commit = badEnd;
    } else if (originals.contains(probe.commit) || probe.commit == resolution) {
      const std::string part = probe.commit == resolution
                                   ? "the whole merge"
                                   : "upstream up to " + shortId(originals.at(probe.commit).id);
      probe.experiment = "with " + part + (probe.experiment.empty() ? "" : ", ") + probe.experiment;
      probe.commit = start;
    }
  }

  const std::string start;
  std::string tip;
  /// By the id of its replay.
  std::map<std::string, GitCommit> originals;
  /// "" where the replay ends as the merge does.
  std::string resolution;
  Strings conflicts;

private:
  std::string goTo(const std::string &tree, const std::string &message) {
    if (repository.commit(tip).tree == tree)
      return "";
    return tip = writeCommit(repository, tree, {tip}, message);
  }

  const Repository &repository;
  std::string badEnd;
};

} // namespace

bool searchInsideMerge(RangeSearch &search, const RangeTrials &trials, size_t position,
                       const Finding &finding, Experiment &experiment, Verdict &verdict) {
  const Repository &repository = trials.repository;
  const GitCommit &merge = trials.range[position];
  const MergeReplay replay(repository, merge, trials.range.bad());
  if (replay.originals.empty())
    return false;
  announce(fmt::format("{} is a merge, so its {} are replayed onto its first parent and searched.",
                       shortId(merge.id), countOf(replay.originals.size(), "commit")));
  const CommitRange range(repository, replay.start, replay.tip);
  const RangeTrials inside(repository, range, trials.check, experiment.failure,
                           search.given.pinned);
  const Conclusion conclusion = search.conclude(inside, finding, experiment);
  const std::string guilty = conclusion.result.status == Status::Found
                                 ? range[conclusion.result.positions[0]].id
                                 : "nobody";
  const bool isSettled = replay.originals.contains(guilty) || guilty == replay.resolution;
  if (isSettled) {
    Verdict inner = search.verdictOn(conclusion, inside, finding, experiment);
    inner.commits = verdict.commits;
    inner.also = verdict.also;
    inner.proof = verdict.proof;
    inner.notes = verdict.notes;
    inner.revertedBy = verdict.revertedBy;
    inner.control.insert(inner.control.begin(), verdict.control.begin(), verdict.control.end());
    verdict = std::move(inner);
    verdict.byResolution = guilty == replay.resolution;
    if (!verdict.byResolution)
      verdict.upstream = summarise(replay.originals.at(guilty));
  } else {
    verdict.notes.emplace_back(
        "It is a merge, and replaying its commits singled out none of them.");
    follow(trials, experiment);
  }
  if (verdict.byResolution && !replay.conflicts.empty())
    verdict.notes.push_back(
        fmt::format("The two sides conflict in {}.", shorten(join(replay.conflicts, ", "), 300)));
  verdict.probes = experiment.records();
  for (auto *probes : {&verdict.probes, &verdict.control})
    for (ProbeRecord &probe : *probes)
      replay.rename(probe);
  return isSettled;
}

} // namespace culprit
