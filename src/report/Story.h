#pragma once

#include "report/Document.h"

namespace culprit {

/// What a person reads as one thing: all that one commit broke, or else one problem.
struct Story {
  /// The first finding of each problem. There is at least one.
  std::vector<const Finding *> problems;
  /// The titles of the failures that read like one of those.
  Strings alike;
  /// The titles of failures that read otherwise, and that reading gives the same cause.
  Strings likely;

  const Finding &first() const { return *problems.front(); }
  const CommitSummary *guilty() const {
    return first().verdict ? first().verdict->guiltyCommit() : nullptr;
  }
  /// Every other test or target that failed in it, or that was seen to break beside them.
  Strings otherFailures() const;
  size_t failureCount() const { return problems.size() + alike.size() + likely.size(); }
};

/// `groups` are indices of `findings`. Failures with one culprit, or one likely cause, are one
/// story.
std::vector<Story> storiesOf(const std::vector<Finding> &findings,
                             const std::vector<std::vector<size_t>> &groups);

/// The one sentence that answers a bisection's question, or "" where nothing was bisected.
std::string answerOf(const std::vector<Story> &stories);

Document::Section describeStory(const Story &story);
/// The commit, the cause, the guilty lines and the patch.
void describeAnswer(const Story &story, Document::Section &section);
void describeEvidence(const Verdict &verdict, Document::Section &section);

/// Its id and pull request, as a sentence begins with them.
std::string nameFor(const CommitSummary &commit);
/// The first sentence for a verdict that has measured both ends.
std::string answerOfNumber(const Verdict &verdict);
void describeNumber(const Verdict &verdict, Document::Section &section);
/// With its unit, if it has one.
std::string formatMeasure(const Measurement &measurement, double value);
void describeIsolated(const Isolated &isolated, Document::Section &section);
/// A bug report about a reduced input that has its own RUN line. It has nothing that the user
/// typed.
Document describeForTracker(const Finding &finding);

} // namespace culprit
