#pragma once

#include "git/CommitRange.h"
#include "locate/Mapper.h"

namespace culprit {

/// What there is to read. The pointers are null where there is no repository or no range.
struct Reading {
  const Subject &subject;
  const Failure &failure;
  const Origin &origin;
  const Rules &rules;
  const Tree *tree;
  const SourceIndex *index;
  const CommitRange *range;
  /// Best first.
  const std::vector<Suspect> &suspects;
};

/// The causes that reading suggests, in the order in which a bisection would try them.
std::vector<Hint> hintsFor(const Reading &reading);

/// Two commits collide only if the second may not have been tested on top of the first.
constexpr std::int64_t collisionSeconds = std::int64_t{48} * 3600;

/// The feature that a REQUIRES line names for a back end.
std::string featureOf(const Backend &backend);

} // namespace culprit
