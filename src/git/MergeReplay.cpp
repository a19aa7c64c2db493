#include "git/MergeReplay.h"

#include "git/Patch.h"
#include "sys/Interrupt.h"

namespace culprit {

MergeReplay::MergeReplay(const Repository &repository, const Replayed &replayed)
    : replayed(replayed) {
  const GitCommit merge = repository.commit(replayed.merge);
  tip = start = merge.parents.at(0);
  Strings arguments = {"rev-list", "--first-parent", "--reverse", "^" + start};
  arguments.insert(arguments.end(), merge.parents.begin() + 1, merge.parents.end());
  for (const std::string &id : split(repository.git(arguments), "\n")) {
    checkInterrupt();
    const GitCommit commit = repository.commit(id);
    tip = commitOverlay(repository, tip,
                        pickAroundConflicts(repository, tip, id, conflicts, replayed.takesTheirs),
                        commit.message);
    originals[tip] = commit;
    if (!conflicts.empty())
      incomplete.insert(tip);
  }
  if (repository.commit(tip).tree != merge.tree)
    resolution = tip = writeCommit(repository, merge.tree, {tip}, "Resolve the conflicts");
  if (const std::string tree = repository.commit(replayed.end).tree; tree != merge.tree)
    tip = writeCommit(repository, tree, {tip}, "Go on to the bad end");
}

} // namespace culprit
