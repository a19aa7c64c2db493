#pragma once

#include "locate/Mapper.h"

namespace culprit {

// What reading a change says that some bots may trip over.

/// The lit tests that differ between two commits, as `tree` has them.
std::vector<LitTest> testsChanged(const std::string &from, const std::string &to, const Tree &tree,
                                  const Rules &rules);

/// A back end that a test names, and that nothing makes lit require.
struct UnguardedBackend {
  const Backend *backend;
  /// A RUN line has a tool that does nothing at all without it.
  bool isCertain;
};
std::vector<UnguardedBackend> unguardedBackends(const LitTest &test, const Tree &tree,
                                                const Rules &rules);

/// Whether the test may find files in Output/ that its text in `before` left there.
bool mayMeetOldOutput(const LitTest &test, const Tree &before);

/// Those of `tests` that are implemented by a file which `changes` touch. It reads the likeliest
/// 200.
std::vector<LitTest> testsReachedBy(const std::vector<FileChange> &changes,
                                    std::vector<LitTest> tests, Mapper &mapper);

} // namespace culprit
