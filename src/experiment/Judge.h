#pragma once

#include "model/RunResult.h"

namespace culprit {

struct Question;

/// Turns a run into good, bad or untestable. They are in judges/.
using Judge = Outcome (*)(const Question &, const RunResult &);

/// Bad only for the failure that is asked about.
Outcome sameFailure(const Question &question, const RunResult &result);
/// Bad for any failure of the test.
Outcome anyFailure(const Question &question, const RunResult &result);

/// What a bisection asks of each run.
struct Question {
  /// As the log has it until it is reproduced; then as this host shows it.
  Failure failure;
  Judge judge = sameFailure;
  /// What the failure's file or case was called before it was renamed.
  Signature formerNames;
  /// Only a test that the good end lacks too is new; any other gap hides what happened in it.
  bool goodEndHasTest = false;
  /// The bad end is being run, and has not shown the failure yet.
  bool isUnconfirmed = false;

  Outcome outcomeOf(const RunResult &result) const { return judge(*this, result); }
  /// The failure's signature, under all of its names.
  Signature reference() const;
};

} // namespace culprit
