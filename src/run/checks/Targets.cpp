// Whether several outputs of the build compile and link. `target` has one on each line.

#include "run/Check.h"

namespace culprit {
namespace {

void needsOfTargets(const Check &check, const TestReader & /*read*/, const Rules & /*rules*/,
                    Needs &needs) {
  needs.targets = [check](const TargetExists &exists, const BuildSite &, bool) {
    Strings targets = split(check.target, "\n");
    std::erase_if(targets, [&](const std::string &target) { return !exists(target); });
    return targets;
  };
}

} // namespace

const CheckKind targetsCheck = {.name = "targets", .needs = needsOfTargets};

} // namespace culprit
