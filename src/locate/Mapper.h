#pragma once

#include "culprit/model/Report.h"
#include "locate/LitTest.h"
#include "locate/SourceIndex.h"

namespace culprit {

/// What to map: a test, a failure, or a failure with its test.
struct Subject {
  /// Without a text where the tree lacks the test; its commands are then the log's.
  LitTest test;
  std::optional<Failure> failure;
  /// The commit up to which history counts. The tree's own by default.
  std::string historyUpTo;
  /// One text of the test runs at every commit, so edits to it mean nothing.
  bool pinned = false;
};

/// The subject for a failure, with its test read from `tree` if there is one.
Subject subjectOf(const Failure &failure, const Tree *tree, const Rules &rules);

/// Names that tell this subject from others: around the failing CHECK line, in the error, or
/// (for a test alone) all through the test.
Vocabulary vocabularyOf(const Subject &subject);

/// Finds the files that implement a test or that a failure points at.
class Mapper {
public:
  /// Without a tree, only the log and the rules are used.
  Mapper(const Rules &rules, std::optional<Tree> tree, fs::path cache);

  /// Best first.
  std::vector<ImplementationFile> map(const Subject &subject, size_t limit);
  /// Null without a tree.
  const SourceIndex *indexFor(const Subject &subject);

private:
  const Rules &rules;
  std::optional<Tree> tree;
  fs::path cache;
  std::map<Strings, std::unique_ptr<SourceIndex>> indexes;
};

} // namespace culprit
