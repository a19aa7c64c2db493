#pragma once

#include "build/Recipe.h"
#include "experiment/Judge.h"
#include "experiment/Trial.h"

namespace culprit {

/// Machines that run several trials at the same time.
class Workers {
public:
  virtual ~Workers() = default;

  /// Begins a round, and returns how many trials it may have. At least 1.
  virtual size_t beginRound() = 0;
  virtual void start(const Trial &trial, const Question &question) = 0;
  virtual void cancel(const Trial &trial) = 0;
  /// Waits for one of the started trials, and returns it with its runs.
  virtual std::pair<Trial, std::vector<RunResult>> next() = 0;
};

/// How an executor would run a trial.
struct Terms {
  /// Why it cannot, to follow "because"; or "".
  std::string refusal;
  /// Names all that the result depends on besides the trial.
  std::string environment;
  /// The key under which release 0.1 kept the trial's runs in the journal, or "".
  std::string formerKey;
  /// As much as is known of how every trial is built. Null where nothing is.
  const Recipe *recipe = nullptr;
  /// Null where there is only this machine.
  Workers *workers = nullptr;
  /// The commit of the user's that was last built here in this way, or "".
  std::string lastBuilt;
};

/// What may have misled a search.
enum class Doubt : std::uint8_t { SparseCheckout, EarlierBuilds, FewTools, UnbuiltFiles };

/// Runs trials: here, with installed tools, on Buildbot workers, or in a simulation. Nothing above
/// an Experiment knows which.
class Executor {
public:
  virtual ~Executor() = default;

  virtual Terms termsFor(const Trial &trial, const Question &question) = 0;
  /// Runs each trial once, now and in this order, on one machine and with tools of one origin.
  /// Throws MachineTrouble where that says nothing about the source.
  virtual std::vector<RunResult> run(const std::vector<Trial> &trials,
                                     const Question &question) = 0;
  /// Does without that from now on. Returns whether that changes anything. For FewTools, the next
  /// trial decides: the whole suite stays only if it changes that trial's result. UnbuiltFiles is
  /// the same, but the suite is built only if that trial may use a file which it would add.
  virtual bool distrust(Doubt doubt) = 0;
};

} // namespace culprit
