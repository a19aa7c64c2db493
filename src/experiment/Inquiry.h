#pragma once

#include "experiment/Prober.h"
#include "git/CommitRange.h"
#include "locate/LitTest.h"
#include "search/Search.h"

namespace culprit {

/// The hunt for one failure across one range: what each state's trial is, and what its runs showed.
class Inquiry {
public:
  /// `pinned` is the text that runs in place of each commit's own test.
  Inquiry(Prober &prober, const CommitRange &range, Check check, Failure reported,
          std::optional<std::string> pinned);

  Trial trialAt(size_t position) const;
  /// Empty where the revert conflicts.
  std::optional<Trial> trialOf(const SourceState &state) const;

  /// Runs the trial once more. The first failure that is compatible with the reported one becomes
  /// the reference for all later runs.
  Observation observe(const Trial &trial);
  /// Runs the trial a few times: Good or Bad only if every run agrees.
  Outcome observeSteadily(const Trial &trial);
  /// The failure as the trial last showed it, or null.
  const Failure *failureIn(const Trial &trial) const;
  /// Null for a trial that has not been observed.
  const ProbeRecord *recordOf(const Trial &trial) const;
  const std::vector<ProbeRecord> &records() const { return probes; }

  /// The test's name at a position; "" where it is absent.
  const std::string &testAt(size_t position) const { return testNames.at(position); }
  /// Whether the file is the test, under any of its names, or something that it reads.
  bool isTestInput(const std::string &path) const;
  /// Whether the commit changes the text being run or its inputs.
  bool changesTest(size_t position) const;
  bool isPinned() const { return pinned.has_value(); }
  bool wasReproduced() const { return reproduced; }

  Prober &prober;
  const CommitRange &range;
  const Check check;
  /// As the log has it until it is reproduced; then as this host shows it.
  Failure failure;
  /// The text that runs at the bad end.
  LitTest test;
  /// States at which its test has been run for another inquiry's sake.
  std::set<SourceState> shared;

private:
  struct Seen {
    size_t record;
    std::optional<Failure> failure;
  };

  std::optional<std::string> pinned;
  Strings testNames;
  Strings namedFiles;
  bool reproduced = false;
  std::vector<ProbeRecord> probes;
  std::map<std::string, Seen> seen;
};

} // namespace culprit
