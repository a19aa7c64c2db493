#pragma once

#include "explain/Explain.h"

#include <cmath>

namespace culprit {

/// What is bisected: commits, installed toolchains, or a simulated history. Position 0 is the good
/// end, and `size()` the bad one.
class Series {
public:
  virtual ~Series() = default;

  virtual size_t size() const = 0;
  /// Empty where the reverts conflict.
  virtual std::optional<Trial> trialOf(const State &state) = 0;
  /// One for each position. More is known of them once the bad end has been run.
  virtual std::vector<Candidate> candidates(Experiment &experiment) = 0;
  /// See Oracle.
  virtual bool canRevert(size_t /*position*/) { return false; }
  virtual double cost(const State & /*state*/) { return 1; }
  virtual void markBuilt(const State & /*state*/) {}
  virtual std::vector<size_t> rewritersOf(size_t /*position*/) { return {}; }
  virtual bool wasUndone(size_t position) { return !rewritersOf(position).empty(); }
  virtual bool wasReverted(size_t /*position*/) { return false; }
  virtual bool mayMatter(size_t /*position*/) { return true; }
  virtual bool mayHaveMattered(size_t /*position*/) { return false; }
  /// For a position that adds the test: that test on the code before it.
  virtual std::optional<Trial> newTestOnParent(size_t /*position*/) { return std::nullopt; }
  /// A state did not build, with these errors. Returns whether its trial is another one now.
  virtual bool mend(const State & /*state*/, const std::vector<Failure> & /*errors*/) {
    return false;
  }
  /// Whether the two trials' tests may read different files, programs aside.
  virtual bool inputsDiffer(const Trial & /*left*/, const Trial & /*right*/) { return true; }
  /// For a bad end that passes.
  virtual std::optional<StaleOutput> findStaleOutput(Experiment & /*experiment*/) {
    return std::nullopt;
  }

  Trial trialAt(size_t position) { return trialOf({position}).value(); }
};

/// Receives a line for the user on how the bisection is going.
using Announce = std::function<void(std::string_view)>;

struct OverBudget : std::exception {};

/// Lets the search run a series' trials, and tells the user how it is going.
class SeriesOracle : public Oracle {
public:
  SeriesOracle(Series &series, Experiment &experiment, const Announce &announce, double budget)
      : series(series), experiment(experiment), announce(announce), budget(budget) {}

  Observation run(const State &state) override;
  double cost(const State &state) override { return series.cost(state); }
  std::vector<size_t> rewritersOf(size_t position) override { return series.rewritersOf(position); }
  bool wasUndone(size_t position) override { return series.wasUndone(position); }
  bool wasReverted(size_t position) override { return series.wasReverted(position); }
  bool mayMatter(size_t position) override { return series.mayMatter(position); }
  bool mayHaveMattered(size_t position) override { return series.mayHaveMattered(position); }
  bool canRevert(size_t position) override { return series.canRevert(position); }
  bool failsJustAsBadEnd(size_t position) override;
  void finished(const State &state, size_t candidatesLeft) override;

private:
  const std::optional<Trial> &trialOf(const State &state);

  Series &series;
  Experiment &experiment;
  const Announce &announce;
  double budget;
  std::map<State, std::optional<Trial>> trials;
  std::set<State> visited;
  /// What the states after the bad end took, which is the best guess for the next ones.
  double secondsSpent = 0;
  size_t fewestLeft = SIZE_MAX;
};

/// Whether it says enough to be told from another failure at the same place.
bool hasDetails(const Failure &failure);
bool haveSameDetails(const Failure &one, const Failure &other);

} // namespace culprit
