#pragma once

#include "build/BuildGraph.h"
#include "experiment/Trial.h"
#include "model/RunResult.h"

#include <cmath>

namespace culprit {

/// Machines that run several trials at the same time.
class Workers {
public:
  virtual ~Workers() = default;

  /// Begins a round, and returns how many trials it may have. At least 1.
  virtual size_t beginRound() = 0;
  virtual void start(const Trial &trial) = 0;
  virtual void cancel(const Trial &trial) = 0;
  /// Waits for one of the started trials, and returns it with its runs.
  virtual std::pair<Trial, std::vector<RunResult>> next() = 0;
};

/// Why a run that did not pass may be the fault of a shortcut.
struct Surprise {
  /// It shows neither a pass nor the failure that is looked for.
  bool untestable = false;
  /// It is of the bad end, and no log vouches for what it shows.
  bool unconfirmed = false;
};

/// Runs trials: here, with installed tools, on Buildbot workers, or in a simulation. Nothing above
/// it knows which.
class Executor {
public:
  virtual ~Executor() = default;

  /// Runs each trial once, now and in this order, on one machine and with tools of one origin.
  /// Throws MachineTrouble where that says nothing about the source.
  virtual std::vector<RunResult> run(const std::vector<Trial> &trials) = 0;
  /// Names the trial's runs in the journal. It covers all else that they depend on.
  virtual std::string keyOf(const Trial &trial) const = 0;
  virtual std::string logOf(const Trial & /*trial*/) const { return ""; }
  /// How many builds it has needed.
  virtual int builds() const { return 0; }

  /// The failure that the next trials are about.
  virtual void lookFor(const Failure & /*failure*/) {}
  /// How many runs of a trial are worth asking for at once.
  virtual size_t runsAtOnce() const { return 1; }
  /// Null where there is only this machine.
  virtual Workers *workers() { return nullptr; }
  /// What the build of a trial that has just been run reads, where that can be known.
  virtual std::optional<BuildGraph> buildGraph(const Trial & /*trial*/) { return std::nullopt; }
  /// Runs that trial once more, and returns the text of Tracing::file, or "". It is no evidence.
  virtual std::string trace(const Trial & /*trial*/) { return ""; }
  /// About how long the trial's build would take in an empty folder. Endless where other settings
  /// cannot be tried.
  virtual double secondsToBuildAfresh(const Trial & /*trial*/) { return HUGE_VAL; }
  /// Whether it can run a trial whose files have a text that no commit has.
  virtual bool takesPatches() const { return true; }
  /// The bin folder of the trial's tools, which lasts for the next few builds; or an empty path.
  virtual fs::path toolsOf(const Trial & /*trial*/) { return {}; }
  /// Runs other lit tests of the trial's folder once, with the tools that it has anyway. Returns
  /// whether each that came to an end has passed.
  virtual std::map<std::string, bool> runBeside(const Trial & /*trial*/,
                                                const Strings & /*tests*/) {
    return {};
  }
  /// Whether both trials are known to have run the very same programs.
  virtual bool haveEqualTools(const Trial & /*left*/, const Trial & /*right*/) { return false; }

  // A sparse checkout, few tools and few back ends save time, and must never decide a result.

  /// Gives up one that may explain the result. Returns whether the trial should be run again.
  virtual bool dropShortcut(const Trial & /*trial*/, const RunResult & /*result*/,
                            Surprise /*surprise*/) {
    return false;
  }
  /// Checks out every file from now on. Returns whether any was left out.
  virtual bool useWholeTree() { return false; }
  /// Results have contradicted each other, so nothing that was built before is used again.
  virtual void distrustBuilds() {}
};

} // namespace culprit
