// For a bad end that passes: a revert in the range at which the failure went away.

#include "bisect/Stages.h"

#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

StageResult findRevert(const Case &at) {
  // Each is a build, and a revert touches the files that its commit did.
  constexpr int mostTried = 2;
  constexpr double worthTrying = 0.02;
  const RangeTrials &trials = at.latest->trials;
  int tried = 0;
  for (const Suspect &suspect : at.request.findings.at(at.job.index).suspects) {
    const size_t position = trials.range.positionOf(suspect.commit.id).value_or(0);
    if (position == 0 || !toLower(suspect.commit.subject).starts_with("revert") ||
        suspect.probability < worthTrying || ++tried > mostTried ||
        at.experiment.reproduce(trials.at(position - 1), Patience::Once).failures == 0)
      continue;
    if (const ControlResult control =
            runControl(at.experiment, trials.at(position), trials.at(position - 1), 1);
        control.holds)
      return {nullptr, [suspect, control](Verdict &verdict) {
                verdict.revertedBy = suspect.commit;
                verdict.control = control.sides;
                verdict.notes = {
                    fmt::format("The failure shows just before {}, and is gone with that "
                                "revert. To bisect it all the same, pass --bad {}.",
                                shortId(suspect.commit.id), shortId(control.sides.at(1).commit))};
              }};
  }
  return {};
}

} // namespace

constexpr Stage goneStage = {[](const Case &at) {
                               return at.ended(Status::NotReproduced) &&
                                      at.options().looksOutsideRange &&
                                      at.job.check.measure.empty();
                             },
                             findRevert};

} // namespace culprit
