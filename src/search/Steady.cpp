#include "search/Steady.h"

namespace culprit {

void Tally::add(const Observation &observation) {
  passes += observation.outcome == Outcome::Good ? 1 : 0;
  failures += observation.outcome == Outcome::Bad ? 1 : 0;
  others += observation.outcome == Outcome::Untestable ? 1 : 0;
  absent |= observation.outcome == Outcome::Absent;
  seconds += observation.seconds;
}

bool Tally::gaveNoAnswer() const {
  // A state that fails in another way gets a second run, in case that was a fluke.
  return absent || (others >= 2 && others > runs() / 2);
}

Outcome Tally::agreedOutcome() const {
  if (absent)
    return Outcome::Absent;
  if (runs() == 0 || (passes != runs() && failures != runs()))
    return Outcome::Untestable;
  return passes > 0 ? Outcome::Good : Outcome::Bad;
}

bool hasEnoughRuns(const Tally &tally, Patience patience) {
  if (tally.gaveNoAnswer() || (patience == Patience::Once && tally.runs() > 0))
    return true;
  const bool longer = patience == Patience::Long ||
                      (patience == Patience::UntilItFails && tally.agreedOutcome() != Outcome::Bad);
  return tally.runs() >= steadyRuns * (longer ? 4 : 1) ||
         (tally.runs() >= 2 && tally.seconds >= steadySeconds * (longer ? 10 : 1));
}

Tally repeat(const std::function<Observation()> &run, Patience patience, Tally tally) {
  while (!hasEnoughRuns(tally, patience))
    tally.add(run());
  return tally;
}

} // namespace culprit
