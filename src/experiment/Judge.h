#pragma once

#include "experiment/Trial.h"
#include "model/RunResult.h"

namespace culprit {

struct Question;

/// Turns a run into good, bad or untestable. They are in judges/.
using Judge = Outcome (*)(const Question &, const RunResult &);

/// Bad only for the failure that is asked about.
Outcome sameFailure(const Question &question, const RunResult &result);
/// Bad for any failure of the test.
Outcome anyFailure(const Question &question, const RunResult &result);
/// Bad for a number that is worse than the threshold's cut.
Outcome beyondThreshold(const Question &question, const RunResult &result);

/// Which number is bisected, and where good ends and bad begins.
struct Threshold {
  std::string measure;
  std::string function;
  /// 1 where a higher number is worse, and -1 where a lower one is.
  double worse = 1;
  double cut = 0;
  /// What the two sides of a control must differ by at least.
  double leastChange = 0;
  /// For a noisy number: the trial beside which every other runs, and the value that it stands for.
  /// So a machine that gets slower or faster moves no number.
  std::optional<Trial> reference;
  double atReference = 0;

  std::optional<double> numberIn(const RunResult &result) const {
    return result.number(measure, function);
  }
};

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
  std::optional<Threshold> threshold;
  /// The failure is known to show in every run or in none.
  bool isSteady = false;

  Outcome outcomeOf(const RunResult &result) const { return judge(*this, result); }
  /// The failure's signature, under all of its names.
  Signature reference() const;
};

} // namespace culprit
