// For --find-fix: whether the commit that ended a failure also ends it alone.

#include "explain/Causes.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// The proof leaves tests and documents alone, and git does not.
std::string howToPick(const Repository &repository, const GitCommit &fix, const std::string &onto) {
  const std::string command = fmt::format("git cherry-pick -x {}{}",
                                          fix.parents.size() > 1 ? "-m 1 " : "", shortId(fix.id));
  Strings conflicts;
  pickAroundConflicts(repository, onto, fix.id, conflicts);
  if (conflicts.empty())
    return fmt::format("Run '{}' on {}. That alone fixes it there.", command, shortId(onto));
  return fmt::format("Its code fixes it on {}, but '{}' stops there with a conflict in {}, which "
                     "you have to resolve.",
                     shortId(onto), command, shorten(join(conflicts, ", "), 300));
}

} // namespace

SettledCause explainFix(const Blame &blame) {
  const CommitRange &range = blame.trials.range;
  const std::string failingEnd = shortId(range.bad().id);
  Diagnosis diagnosis = {Cause::Fix, "The failure ends with this commit.",
                         "Backport it together with the earlier commits that it builds on."};
  Remedy remedy =
      blame.trials.of({range.size(), {blame.position}})
          ? prove(blame, blame.badEnd(), blame.trials.undoing({blame.position}),
                  "this commit alone")
          : Remedy{{}, fmt::format("It does not apply to {} without conflicts.", failingEnd)};
  if (!remedy.files.empty())
    diagnosis.fix = howToPick(blame.repository(), range.changer(blame.position), range.bad().id);
  return {diagnosis, [proven = std::move(remedy)] { return proven; }};
}

} // namespace culprit
