#pragma once

#include "search/Steady.h"

#include <compare>

namespace culprit {

/// A range's positions run from 0, the good end, to n, the bad end. A state is the commit at one
/// position, with the commits at some earlier positions reverted.
struct State {
  size_t position = 0;
  /// In ascending order.
  std::vector<size_t> reverted;
  /// Only the edits to .cpp files are reverted, which spares the users of a header.
  bool sourcesOnly = false;

  auto operator<=>(const State &) const = default;
};

struct Candidate {
  /// How likely reading makes it. This orders the probes and decides nothing.
  double suspicion = 1;
  /// It changes no input of the build or the test, so it behaves as its parent does.
  bool inert = false;
  /// It would be inert but for an input that is not known. Like `suspicion`, this decides nothing.
  bool unlikely = false;
  /// A passing revert of it would count as proof.
  bool revertible = false;
  /// The later position that reverts it, or 0.
  size_t revertedAt = 0;
  /// From 0 to 1: how surely the test runs what it changes. This only orders the probes too.
  double reach = 0;
};

/// The search's view of the world.
class Oracle {
public:
  virtual ~Oracle() = default;
  /// Runs the test once more, building the state first if it has to.
  virtual Observation run(const State &state) = 0;
  /// The estimated seconds to build the state and test it. Above 0.
  virtual double cost(const State &state) = 0;
  /// The later positions that change the lines which this one changed, newest first.
  virtual std::vector<size_t> rewritersOf(size_t /*position*/) { return {}; }
  /// Whether one of those undid the change, so that what a revert undoes may be a reland.
  virtual bool wasUndone(size_t position) { return !rewritersOf(position).empty(); }
  /// Whether a later commit has nothing left of the change, whatever its message says.
  virtual bool wasReverted(size_t /*position*/) { return false; }
  /// Whether a revert of this position, which is known to be guilty, can be tried.
  virtual bool canRevert(size_t /*position*/) { return false; }
  /// Whether the commit may change what the test does. Where a later one than the suspect may, the
  /// failure is looked for just before it too.
  virtual bool mayMatter(size_t /*position*/) { return false; }
  /// Whether it may have mattered until a later commit left its code idle.
  virtual bool mayHaveMattered(size_t /*position*/) { return false; }
  /// Of a position that has shown the failure: whether even its details were the bad end's.
  virtual bool failsJustAsBadEnd(size_t /*position*/) { return true; }
  /// Called after a state's runs, with how many commits may still be guilty.
  virtual void finished(const State & /*state*/, size_t /*candidatesLeft*/) {}
};

struct SearchOptions {
  double confidence = 0.99;
  /// One run settles a state, as it does for a build failure.
  bool deterministic = false;
  /// The most that one state gets when the test is flaky.
  int mostRuns = 1000;
  double mostSeconds = 1800;
  /// States to probe before any is chosen, because their runs or their tools are at hand.
  std::vector<State> first;
  /// It gives up once a state has both passed and failed.
  bool steadyOnly = false;

  /// Whether a state has had all the runs that it may get.
  bool isExhausted(const Tally &tally) const {
    return tally.gaveNoAnswer() || (deterministic && tally.runs() > 0) ||
           (steadyOnly && tally.isFlaky()) || tally.runs() >= mostRuns ||
           tally.seconds >= mostSeconds;
  }
  Patience patienceAtEnds() const {
    return deterministic ? Patience::Once : Patience::UntilItFails;
  }
  Patience patience() const { return deterministic ? Patience::Once : Patience::Steady; }
};

/// A commit that breaks the test even where the earlier guilty ones are reverted.
struct LaterCulprit {
  size_t position = 0;
  State passing;
  State failing;
  /// As in SearchResult.
  double difference = 1;
};

struct SearchResult {
  Status status = Status::Ambiguous;
  /// The guilty position, or every one that may be.
  std::vector<size_t> positions;
  std::optional<Proof> proof;
  double confidence = 0;
  /// 0 for a test that fails every time.
  double failureRate = 0;
  /// An earlier guilty commit whose failure the range itself ends, or 0.
  size_t superseded = 0;
  /// How much more often the test failed from the guilty position on than before it.
  double difference = 1;
  /// Later states in which the failure might have been gone, and was not.
  std::vector<State> stillFailing;
  /// Whether the bad end passes without the guilty commit, where that is known.
  std::optional<bool> revertHelps;
  /// Oldest first.
  std::vector<LaterCulprit> later;
  /// As in State, for a proof by revert.
  bool sourcesOnly = false;
  /// A later commit may be needed too: the check was too slow.
  bool skippedLateCheck = false;
  /// An earlier commit without which the bad end passes too, or 0.
  size_t with = 0;
  /// An earlier commit that breaks the build, and is reverted on both sides of the boundary; or 0.
  size_t without = 0;

  /// The passing and the failing side of the proof, in a range that ends at `last`.
  std::pair<State, State> sides(size_t last) const;
};

/// Runs a state until its result can be believed.
Tally runSteadily(Oracle &oracle, const State &state, Patience patience);

/// `candidates[0]` stands for the good end and is not a candidate. `badEnd` has a failure. What it
/// finds is a verdict only once a control has confirmed it.
SearchResult search(const std::vector<Candidate> &candidates, const Tally &badEnd, Oracle &oracle,
                    const SearchOptions &options);

} // namespace culprit
