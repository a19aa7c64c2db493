#include "experiment/Judge.h"

namespace culprit {

Signature Question::reference() const {
  Signature signature = failure.signature;
  for (const auto &[part, names] : formerNames.parts())
    if (signature.parts().contains(part))
      for (const std::string &name : names)
        signature.add(part, name);
  return signature;
}

Outcome sameFailure(const Question &question, const RunResult &result) {
  const Outcome outcome = result.outcomeFor(question.reference());
  return outcome == Outcome::Absent && question.goodEndHasTest ? Outcome::Untestable : outcome;
}

Outcome anyFailure(const Question &question, const RunResult &result) {
  return sameFailure({.goodEndHasTest = question.goodEndHasTest}, result);
}

} // namespace culprit
