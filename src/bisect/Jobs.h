#pragma once

#include "bisect/BisectOptions.h"
#include "experiment/RangeTrials.h"

namespace culprit {

/// One failure to be bisected.
struct Job {
  /// Its place among the report's findings.
  size_t index = 0;
  Failure failure;
  Check check;
  /// Its failure reads as that of the job before. Different commits may still have caused them.
  bool isAlike = false;
};

/// The first failure of each problem that can be run, each followed by those like it. Adds to
/// `notices` what it leaves out.
std::vector<Job> chooseJobs(const Context &context, const BisectOptions &options, const Tree &tree,
                            const Report &report, Strings &notices);

/// What is looked for with --run, a crash reproducer or --measure. `test` is the lit test, if any.
Failure failureAskedFor(const BisectOptions &options, const std::string &test);
/// What --pin-test names, if it is given.
std::optional<Pin> pinFor(const Context &context, const std::string &given,
                          const std::vector<Job> &jobs);

/// The failures of one build, and where their commits are looked for.
struct Request {
  const Context &context;
  const BisectOptions &options;
  const Origin &origin;
  const std::vector<Finding> &findings;
  /// culprit's own, which has the range's commits.
  const Repository &repository;
  const CommitRange &range;
  std::optional<Pin> pinned;

  Tree badEnd() const { return {repository, range.bad().id}; }
};

struct Answer {
  Verdict verdict;
  /// As it showed here, if it did.
  std::optional<Failure> shown;
  /// A dry run has only this.
  Strings plan;
};

/// By the index of the job.
using Answers = std::map<size_t, Answer>;

} // namespace culprit
