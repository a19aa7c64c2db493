#include "bisect/InsideMerge.h"

#include "locate/Suspects.h"
#include "sys/Progress.h"
#include "text/Display.h"

#include <deque>
#include <fmt/format.h>

namespace culprit {
namespace {

/// A line of commits that exists only in culprit's repository: the merge's first parent, each
/// merged commit on top of it, what the merge's author changed besides, and the rest of the range.
class MergeReplay {
public:
  MergeReplay(const Repository &repository, const GitCommit &merge, const GitCommit &badEnd,
              bool takesTheirs)
      : start(merge.parents[0]), tip(start), repository(repository), badEnd(badEnd.id) {
    Strings arguments = {"rev-list", "--first-parent", "--reverse", "^" + start};
    arguments.insert(arguments.end(), merge.parents.begin() + 1, merge.parents.end());
    for (const std::string &id : split(repository.git(arguments), "\n")) {
      checkInterrupt();
      const GitCommit commit = repository.commit(id);
      tip = commitOverlay(repository, tip,
                          pickAroundConflicts(repository, tip, id, conflicts, takesTheirs),
                          commit.message);
      originals[tip] = commit;
      if (!conflicts.empty())
        incomplete.insert(tip);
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
  /// The replays from the first conflict on, which lack some of one side's lines.
  std::set<std::string> incomplete;

private:
  std::string goTo(const std::string &tree, const std::string &message) {
    if (repository.commit(tip).tree == tree)
      return "";
    return tip = writeCommit(repository, tree, {tip}, message);
  }

  const Repository &repository;
  std::string badEnd;
};

/// What is said of the merge stays, and the explanation of its guilty part joins that.
Verdict withInner(const Verdict &outer, Verdict inner) {
  inner.commits = outer.commits;
  inner.also = outer.also;
  inner.proof = outer.proof;
  inner.notes = outer.notes;
  inner.revertedBy = outer.revertedBy;
  inner.control.insert(inner.control.begin(), outer.control.begin(), outer.control.end());
  return inner;
}

} // namespace

bool searchInsideMerge(RangeSearch &search, const RangeTrials &trials, size_t position,
                       const Finding &finding, Experiment &experiment, Verdict &verdict) {
  const Repository &repository = trials.repository;
  const GitCommit &merge = trials.range[position];
  std::deque<MergeReplay> replays;
  std::string accused;
  bool isSettled = false;
  // A commit that lost lines to a conflict may fail for that alone. So it is guilty only if it is
  // also found where the conflicts go the other way.
  for (const bool takesTheirs : {false, true}) {
    const MergeReplay &replay =
        replays.emplace_back(repository, merge, trials.range.bad(), takesTheirs);
    if (replay.originals.empty())
      return false;
    announce(
        fmt::format("{} is a merge, so its {} are replayed onto its first parent and searched.",
                    shortId(merge.id), countOf(replay.originals.size(), "commit")));
    const CommitRange range(repository, replay.start, replay.tip);
    const RangeTrials inside(repository, range, trials.check, experiment.failure,
                             search.given.pinned);
    const Conclusion conclusion = search.conclude(inside, finding, experiment);
    const std::string guilty =
        conclusion.result.proof ? range[conclusion.result.positions[0]].id : "nobody";
    const auto original = replay.originals.find(guilty);
    if (replay.incomplete.contains(guilty) && !takesTheirs) {
      accused = original->second.id;
      continue;
    }
    isSettled = guilty == replay.resolution || (original != replay.originals.end() &&
                                                (!takesTheirs || original->second.id == accused));
    if (isSettled) {
      verdict = withInner(verdict, search.verdictOn(conclusion, inside, finding, experiment));
      verdict.byResolution = guilty == replay.resolution;
      if (!verdict.byResolution)
        verdict.upstream = summarise(original->second);
    }
    break;
  }
  if (!isSettled) {
    verdict.notes.emplace_back(
        "It is a merge, and replaying its commits singled out none of them.");
    follow(trials, experiment);
  }
  if (const Strings &conflicts = replays[0].conflicts; !conflicts.empty())
    verdict.notes.push_back(
        fmt::format("The two sides conflict in {}.", shorten(join(conflicts, ", "), 300)));
  if (!accused.empty() && !verdict.upstream)
    verdict.notes.push_back(fmt::format(
        "{} fails when the conflicting lines of upstream are left out.", shortId(accused)));
  verdict.probes = experiment.records();
  for (auto *probes : {&verdict.probes, &verdict.control})
    for (ProbeRecord &probe : *probes)
      for (const MergeReplay &replay : replays)
        replay.rename(probe);
  return isSettled;
}

} // namespace culprit
