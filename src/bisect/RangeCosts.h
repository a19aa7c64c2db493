#pragma once

#include "build/BuildGraph.h"
#include "experiment/RangeTrials.h"

namespace culprit {

/// Which commits of a range can matter to a check, and what building each state would take.
class RangeCosts {
public:
  /// Without a `graph`, it goes by kind of file alone. `prebuilt` tools cost nothing.
  RangeCosts(const RangeTrials &trials, const BuildGraph *graph, bool prebuilt);
  /// From what `serialise` returned.
  explicit RangeCosts(const std::string &text);
  std::string serialise() const;

  /// It changes no input of the tools, the test or lit, leaving aside what --setup may read.
  /// Anything uncertain is an input.
  bool isInert(size_t position) const { return inert.at(position); }
  double cost(const State &state);
  /// The compiler cache now holds this state.
  void markBuilt(const State &state);

private:
  /// What a change of the file makes stale. Adds to `seconds` where it has to guess.
  std::vector<size_t> commandsFor(const std::string &path, const BuildGraph *graph, bool prebuilt);
  void sweepFrom(size_t built);

  std::vector<bool> inert;
  /// By position: the commands that the commit makes stale, as indices into `seconds`.
  std::vector<std::vector<size_t>> commands;
  /// Those of them that its edits to .cpp files do, where a graph says so.
  std::vector<std::vector<size_t>> sourceCommands;
  std::vector<double> seconds;
  /// Linking and testing.
  double overhead = 1;
  std::vector<double> compileSeconds;
  std::set<size_t> revertedBefore;
};

} // namespace culprit
