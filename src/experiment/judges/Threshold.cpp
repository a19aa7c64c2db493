#include "experiment/Judge.h"

namespace culprit {

Outcome beyondThreshold(const Question &question, const RunResult &result) {
  // Such as the builds and the other tests that check a patch.
  if (result.numbers.empty())
    return sameFailure(question, result);
  const Threshold &threshold = question.threshold.value();
  const auto number = threshold.numberIn(result);
  if (!number)
    return Outcome::Untestable;
  return threshold.worse * (*number - threshold.cut) > 0 ? Outcome::Bad : Outcome::Good;
}

} // namespace culprit
