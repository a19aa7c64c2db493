#pragma once

#include "build/BuildGraph.h"
#include "experiment/RangeTrials.h"
#include "locate/Trace.h"

namespace culprit {

/// How changes that a build lacks bear on one run of a test in that build.
class Bearing {
public:
  /// `commit` is what was built. The trace may be empty.
  Bearing(const RangeTrials &trials, const Rules &rules, std::string commit,
          std::shared_ptr<const BuildGraph> graph, Trace trace);

  /// False only where the build does not read the file, or the change leaves alone all that ran.
  bool mayMatter(const FileChange &change) const;
  /// Whether it changes what the run is seen to use. Without a trace, that is all that may matter.
  bool reaches(const FileChange &change) const;

  const std::shared_ptr<const BuildGraph> graph;
  const Trace trace;

private:
  const RangeTrials &trials;
  const Rules &rules;
  Tree tree;
};

} // namespace culprit
