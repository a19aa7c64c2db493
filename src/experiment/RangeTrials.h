#pragma once

#include "experiment/Renames.h"
#include "experiment/Trial.h"
#include "locate/LitTest.h"
#include "search/Search.h"

namespace culprit {

/// The trials that run one check across a range of commits, and what the range does to its test.
class RangeTrials {
public:
  /// `pinned` is the text that runs in place of each commit's own test.
  RangeTrials(Repository repository, const CommitRange &range, Check check, const Failure &failure,
              std::optional<std::string> pinned);

  Trial at(size_t position) const;
  /// Empty where the reverts conflict.
  std::optional<Trial> of(const State &state) const;
  /// The position's test and its inputs, on the code of the position before.
  Trial testOnParent(size_t position) const;

  /// A lit test's path at a position; "" where it is absent.
  const std::string &testAt(size_t position) const { return renamed.checks.at(position).path; }
  /// Whether the file is the test, under any of its names, or something that it reads.
  bool isTestInput(const std::string &path) const;
  /// Whether the commit changes the text being run or its inputs. A plain rename does not.
  bool changesTest(size_t position) const;
  bool isPinned() const { return pinned.has_value(); }

  const Repository repository;
  const CommitRange &range;
  /// As the bad end has it.
  const Check check;
  RenamedCheck renamed;
  /// The text that runs at the bad end.
  LitTest test;

private:
  std::optional<std::string> pinned;
  /// The test under each of its names.
  Strings testFiles;
  Strings namedFiles;
};

} // namespace culprit
