#pragma once

#include "experiment/Inquiry.h"

namespace culprit {

/// A commit that has been proved guilty, and what is needed to say why.
struct Conviction {
  Inquiry &inquiry;
  const Rules &rules;
  size_t position;
  Proof proof;
  /// The two sides of the proof.
  Trial passing;
  Trial failing;
  /// The base on which the commit's premerge ran, or "".
  std::string premergeBase;
  fs::path indexCache;
  /// Also look for the first pass whose output differs.
  bool explain = false;

  const GitCommit &commit() const { return inquiry.range[position]; }
  const Repository &repository() const { return inquiry.prober.repository(); }
  /// The failure as `failing` shows it, with that commit's paths and line numbers.
  const Failure &failure() const;
};

/// The first cause that holds.
Diagnosis diagnose(const Conviction &conviction);

/// For a failure that does not show on a clean Output/: the commit whose test fails on what its
/// parent's left there.
struct StaleOutput {
  size_t position;
  Diagnosis diagnosis;
};
std::optional<StaleOutput> findStaleOutput(Inquiry &inquiry);

/// What has happened to a guilty commit up to the repository's tip, as lines for the report.
Strings aftermathOf(const Repository &repository, const GitCommit &commit, const std::string &tip,
                    const Strings &failureFiles);

} // namespace culprit
