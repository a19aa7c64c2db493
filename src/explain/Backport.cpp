// For --find-fix: whether the commit that ended a failure also ends it alone.

#include "explain/Causes.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {

SettledCause explainFix(const Blame &blame) {
  const CommitRange &range = blame.trials.range;
  const std::string failingEnd = shortId(range.bad().id);
  Diagnosis diagnosis = {Cause::Fix, "The failure ends with this commit.",
                         "Backport it together with the earlier commits that it builds on."};
  const Remedy remedy =
      blame.trials.of({range.size(), {blame.position}})
          ? prove(blame, blame.badEnd(), blame.trials.undoing({blame.position}),
                  "this commit alone")
          : Remedy{{}, fmt::format("It does not apply to {} without conflicts.", failingEnd)};
  if (!remedy.files.empty())
    diagnosis.fix = fmt::format("Run 'git cherry-pick -x {}' on {}. That alone fixes it there.",
                                shortId(range.changer(blame.position).id), failingEnd);
  return {diagnosis, [remedy] { return remedy; }};
}

} // namespace culprit
