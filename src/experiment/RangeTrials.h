#pragma once

#include "experiment/Trial.h"
#include "search/Search.h"

namespace culprit {

/// The text of a test that runs in place of each commit's own: as a commit has it, or else as
/// given.
struct Pin {
  std::string commit;
  std::string text;

  Edit editFor(const std::string &path) const {
    return commit.empty() ? Edit{.files = {{path, FileContent{text}}}}
                          : Edit{Edit::Kind::Restore, {commit}, {path}};
  }
  std::string textOf(const Repository &repository, const std::string &path) const {
    return commit.empty() ? text : repository.read(commit, path).value_or("");
  }
};

/// The trials that run one check across a range of commits, and what the range does to its test.
class RangeTrials {
public:
  /// `replayed` is what made the range's commits, if they are not the user's.
  RangeTrials(Repository repository, CommitRange range, Check check, const Failure &failure,
              std::optional<Pin> pinned, std::optional<Replayed> replayed = {});

  Trial at(size_t position) const;
  /// Empty where the reverts conflict.
  std::optional<Trial> of(const State &state) const;
  /// The edit that undoes the commits at these positions.
  Edit undoing(const std::vector<size_t> &positions) const;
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
  const CommitRange range;
  /// As the bad end has it.
  const Check check;
  RenamedCheck renamed;
  /// The text that runs at the bad end.
  LitTest test;

private:
  std::optional<Pin> pinned;
  std::optional<Replayed> replayed;
  Strings namedFiles;
};

} // namespace culprit
