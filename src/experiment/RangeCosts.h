#pragma once

#include "build/BuildGraph.h"
#include "experiment/Inquiry.h"

namespace culprit {

/// Which commits of a range can matter to an inquiry, and what building each state would take.
class RangeCosts {
public:
  /// Reads the build graph of the bad end, which it builds unless the journal has the answer.
  explicit RangeCosts(Inquiry &inquiry);
  /// Without a build: by kind of file alone.
  RangeCosts(const Inquiry &inquiry, const BuildGraph *graph);

  /// It changes no input of the tools, the test or lit, leaving aside what --setup may read.
  /// Anything uncertain is an input.
  bool isInert(size_t position) const { return inert.at(position); }
  double cost(const SourceState &state);
  /// The compiler cache now holds this state.
  void markBuilt(const SourceState &state);

private:
  void derive(const Inquiry &inquiry, const BuildGraph *graph);
  /// What a change of the file makes stale. Adds to `seconds` where it has to guess.
  std::vector<size_t> commandsFor(const std::string &path, const BuildGraph *graph, bool prebuilt);
  std::string serialise() const;
  void parse(const std::string &text);
  void sweepFrom(size_t built);

  std::vector<bool> inert;
  /// By position: the commands that the commit makes stale, as indices into `seconds`.
  std::vector<std::vector<size_t>> commands;
  std::vector<double> seconds;
  /// Linking and testing.
  double overhead = 1;
  std::vector<double> compileSeconds;
  std::set<size_t> revertedBefore;
};

} // namespace culprit
