#pragma once

#include "culprit/model/Verdict.h"

#include <compare>

namespace culprit {

/// A range's positions run from 0, the good end, to n, the bad end. A state is the commit at one
/// position, or the bad end with the commits at some positions reverted.
struct SourceState {
  size_t position = 0;
  /// In ascending order.
  std::vector<size_t> reverted;

  auto operator<=>(const SourceState &) const = default;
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
};

struct Observation {
  Outcome outcome = Outcome::Untestable;
  /// Of the test alone.
  double seconds = 0;
};

/// The search's view of the world.
class Oracle {
public:
  virtual ~Oracle() = default;
  /// Runs the test once more, building the state first if it has to.
  virtual Observation run(const SourceState &state) = 0;
  /// The estimated seconds to build the state and test it. Above 0.
  virtual double cost(const SourceState &state) = 0;
  /// The later positions that change the lines which this one changed, newest first.
  virtual std::vector<size_t> rewritersOf(size_t /*position*/) { return {}; }
  /// Of a position that has shown the failure: whether even its details were the bad end's.
  virtual bool failsJustAsBadEnd(size_t /*position*/) { return true; }
  /// Called after a state's runs, with how many commits may still be guilty.
  virtual void probed(const SourceState & /*state*/, size_t /*candidatesLeft*/) {}
};

struct SearchOptions {
  double confidence = 0.99;
  /// One run settles a state, as it does for a build failure.
  bool deterministic = false;
  /// The ends are run this often, unless that takes longer than `steadySeconds`.
  int steadyRuns = 20;
  double steadySeconds = 5;
  /// The most that one state gets when the test is flaky.
  int mostRuns = 1000;
  double mostSeconds = 1800;
  /// Positions to probe before any is chosen, because their runs are at hand.
  std::vector<size_t> first;
};

struct Tally {
  int passes = 0;
  int failures = 0;
  /// Runs that said nothing of this failure.
  int others = 0;
  bool absent = false;
  double seconds = 0;

  int runs() const { return passes + failures + others; }
  void add(const Observation &observation);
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
};

/// Runs one end of the range until it is known whether it fails, and how steadily.
Tally runEnd(Oracle &oracle, size_t position, const SearchOptions &options);

/// `candidates[0]` stands for the good end and is not a candidate. `badEnd` is from `runEnd`, and
/// has a failure.
SearchResult search(const std::vector<Candidate> &candidates, const Tally &badEnd, Oracle &oracle,
                    const SearchOptions &options);

} // namespace culprit
