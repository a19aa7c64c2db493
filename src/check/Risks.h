#pragma once

#include "locate/Mapper.h"

namespace culprit {

// What reading a change says that some bots may trip over.

/// Documents, and the settings of tools such as git and GitHub.
bool isOnlyForPeople(const std::string &path);
/// Whether it may be code or configuration: it is neither for people, nor a test or its input.
bool mayReachAnyTest(const std::string &path);

/// The lit tests that differ between two commits, as `tree` has them.
std::vector<LitTest> testsChanged(const std::string &from, const std::string &to, const Tree &tree,
                                  const Rules &rules);

/// A back end that a test names, and that nothing makes lit require.
struct UnguardedBackend {
  const Backend *backend;
  /// A RUN line has a tool that does nothing at all without it.
  bool isCertain;
};
/// Those that the test had in `before` are not the change's doing.
std::vector<UnguardedBackend> newlyUnguarded(const LitTest &test, const Tree &before,
                                             const Tree &tree, const Rules &rules);

/// Whether the test may find files in Output/ that its text in `before` left there.
bool mayMeetOldOutput(const LitTest &test, const Tree &before);

/// How many words of the test's path occur in `paths`, which is in lower case.
size_t wordsSharedWith(const std::string &paths, const std::string &test);

/// Those of `tests` that are implemented by a file which `changes` touch. It reads the likeliest
/// 200.
std::vector<LitTest> testsReachedBy(const std::vector<FileChange> &changes,
                                    std::vector<LitTest> tests, Mapper &mapper);

} // namespace culprit
