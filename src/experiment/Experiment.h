#pragma once

#include "experiment/Executor.h"
#include "experiment/Journal.h"
#include "search/Steady.h"

namespace culprit {

/// The trials that look for one failure, and what they showed. It never repeats a run that the
/// journal has, unless it is asked for a run now.
class Experiment {
public:
  /// With `fresh`, what the journal has of these trials is replaced.
  Experiment(Executor &executor, Journal &journal, Failure reported, bool fresh);

  /// Runs the bad end. The first failure that is compatible with the reported one becomes the
  /// reference for all later runs.
  Tally reproduce(const Trial &badEnd, Patience patience);
  /// The trial's next run.
  Observation observe(const Trial &trial);
  /// Good or Bad only if that is steady.
  Outcome observeSteadily(const Trial &trial);
  /// Runs each trial once, now and on one machine. The journal has no part in it.
  std::vector<RunResult> runNow(const std::vector<Trial> &trials);
  /// A run of a lit test with all that it prints and leaves.
  const RunResult &capture(Trial trial);

  Observation judge(const RunResult &result) const;
  /// Stores runs that workers made, for `observe` to find.
  void store(const Trial &trial, const std::vector<RunResult> &results);
  /// What the journal says of a trial, if anything: Bad if any run is.
  std::optional<Outcome> lookUp(const Trial &trial);
  /// A text that is computed once and then read from the journal.
  std::string remember(const Strings &key, const std::function<std::string()> &compute);

  /// Begins the records anew. The journal still has the runs.
  void startAgain();
  /// Makes the next observation of the trial a new run.
  void forget(const Trial &trial);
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
  /// Whether the trial's test failed behind an XFAIL mark.
  bool failsAsExpected(const Trial &trial);
  /// A record with no runs yet.
  ProbeRecord newRecord(const Trial &trial) const;
  const std::vector<ProbeRecord> &records() const { return probes; }
  bool wasReproduced() const { return reproduced; }

  Executor &executor;
  /// As the log has it until it is reproduced; then as this host shows it.
  Failure failure;
  /// Only a test that the good end lacks too is new; any other gap hides what happened in it.
  bool goodEndHasTest = false;
  /// What the failure's file or case was called before it was renamed.
  Signature formerNames;

private:
  struct Observed {
    size_t record;
    std::optional<Failure> failure;
  };

  const std::vector<RunResult> &storedRuns(const Trial &trial);
  /// The runs that have been observed already count too.
  Tally observeRepeatedly(const Trial &trial, Patience patience);
  RunResult runNumber(const Trial &trial, size_t index);
  Signature reference() const;

  Journal &journal;
  const Failure reported;
  bool fresh;
  bool reproducing = false;
  bool reproduced = false;
  /// The journal's keys that have been used since it was last distrusted.
  std::set<std::string> keys;
  std::vector<ProbeRecord> probes;
  std::map<std::string, Observed> observed;
  std::map<std::string, RunResult> captured;
};

} // namespace culprit
