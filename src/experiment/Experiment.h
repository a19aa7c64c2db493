#pragma once

#include "experiment/Executor.h"
#include "experiment/Journal.h"
#include "search/Search.h"

namespace culprit {

/// The trials that look for one failure, and what they showed. It never repeats a run that the
/// journal has, unless it is asked for a run now. A trial that the executor refuses is untestable.
class Experiment {
public:
  /// With `fresh`, what the journal has of these trials is replaced.
  Experiment(Executor &executor, Journal &journal, const Question &asked, bool fresh)
      : question(asked), executor(executor), journal(journal), reported(asked.failure),
        fresh(fresh) {}

  /// Runs the bad end. The first failure that is compatible with the reported one becomes the
  /// reference for all later runs.
  Tally reproduce(const Trial &badEnd, Patience patience);
  /// The trial's next run.
  Observation observe(const Trial &trial);
  /// Good or Bad only if that is steady.
  Outcome observeSteadily(const Trial &trial);
  /// Runs each trial once, now and on one machine. The journal has no part in it.
  std::vector<RunResult> runNow(const std::vector<Trial> &trials);
  /// A run that brings back more than its outcome. It is no evidence, and is made only once.
  const RunResult &capture(Trial trial, Capture what = Capture::Output);
  /// Where there are several workers, has them run the trials that a search will most likely ask
  /// for. Returns those states. It decides nothing.
  std::vector<State> runAhead(const std::function<std::vector<Candidate>()> &candidates,
                              const std::function<Trial(const State &)> &trialOf);

  Terms termsFor(const Trial &trial) const { return executor.termsFor(trial, question); }
  bool distrust(Doubt doubt) { return executor.distrust(doubt); }
  Observation judge(const RunResult &result) const;
  /// Stores runs that workers made, for `observe` to find.
  void store(const Trial &trial, const std::vector<RunResult> &results);
  /// What the journal says of a trial, if anything: Bad if any run is.
  std::optional<Outcome> lookUp(const Trial &trial);
  const std::vector<RunResult> &storedRuns(const Trial &trial);
  /// A text about the trial that is computed once and then read from the journal.
  std::string remember(const Trial &trial, Strings about,
                       const std::function<std::string()> &compute);

  /// Begins the records anew. The journal still has the runs.
  void startAgain();
  /// Makes the next observation of the trial a new run.
  void forget(const Trial &trial) { journal.forget(keyOf(trial)); }
  /// The same for every trial that has not been observed yet.
  void forgetUnobserved() { fresh = true; }
  /// The same for every trial.
  void forgetAll();

  /// The failure as the trial last showed it, or null.
  const Failure *failureIn(const Trial &trial) const;
  /// Null for a trial that has not been observed.
  const ProbeRecord *recordOf(const Trial &trial) const;
  /// Every failure of the trial's last run, such as the errors of a build that failed.
  std::vector<Failure> failuresOf(const Trial &trial);
  const std::vector<ProbeRecord> &records() const { return probes; }
  bool wasReproduced() const { return reproduced; }
  /// Whether one observation of the trial is too few. That of a noisy number is many runs already.
  bool mayFlake(const Trial &trial) const {
    return trial.check.runsTest() && !question.threshold && !question.isSteady;
  }

  Question question;
  /// How many states of the source have been built for it.
  int builds = 0;

private:
  struct Observed {
    size_t record;
    std::optional<Failure> failure;
  };

  std::string keyOf(const Trial &trial);
  /// The runs that have been observed already count too.
  Tally observeRepeatedly(const Trial &trial, Patience patience);
  RunResult runNumber(const Trial &trial, size_t index);

  Executor &executor;
  Journal &journal;
  const Failure reported;
  bool fresh;
  bool reproduced = false;
  /// The journal's keys that have been used since it was last distrusted.
  std::set<std::string> keys;
  std::vector<ProbeRecord> probes;
  std::map<std::string, Observed> observed;
  std::map<std::string, RunResult> captured;
};

/// A record with no runs yet.
inline ProbeRecord recordFor(const Trial &trial) {
  return {trial.source.commit, trial.source.reverted(), trial.experiment};
}

/// What the control of a number has measured.
struct MeasuredSides {
  Numbers passing;
  Numbers failing;
  /// Of how much worse the failing side is. Empty for an exact number.
  std::optional<Interval> interval;
};

struct ControlResult {
  bool holds = false;
  /// A record for each side that was run.
  std::vector<ProbeRecord> sides;
  /// Both are known to have run the very same programs.
  bool hasEqualTools = false;
  MeasuredSides measured;
};

/// Runs the two sides of a proof in turns, now, until it is clear whether they differ. `difference`
/// is as for Control. Without a `passing` side, it asks only whether the other keeps failing.
ControlResult runControl(Experiment &experiment, const std::optional<Trial> &passing,
                         const Trial &failing, double difference);

} // namespace culprit
