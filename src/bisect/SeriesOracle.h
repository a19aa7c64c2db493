#pragma once

#include "bisect/Series.h"

#include <cmath>

namespace culprit {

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
  bool mayMatter(size_t position) override { return series.mayMatter(position); }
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

} // namespace culprit
