#pragma once

#include "explain/Explain.h"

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
  virtual bool mayMatter(size_t /*position*/) { return true; }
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

} // namespace culprit
