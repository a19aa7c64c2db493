#pragma once

#include "locate/Mapper.h"
#include "locate/Trace.h"

namespace culprit {

/// What `culprit map` answers. Each argument is a test, a source file or a folder of either, by its
/// path or the end of it, or a test by its name in lit. An empty `revision` means HEAD and the
/// files that are only in the working tree. Throws Error for an argument that names nothing.
/// With `trace`, a test's files come with the functions that it ran.
std::vector<TestMapping>
mapArguments(const Strings &arguments, const Repository &repository, const std::string &revision,
             const Rules &rules, const fs::path &cache,
             const std::function<Trace(const std::string &test)> &trace = {});

/// The tests that mapping leads to `source` from, best first. It may be a file or a folder.
std::vector<CoveringTest> testsCovering(const std::string &source, const Tree &tree,
                                        const Rules &rules, Mapper &mapper, size_t limit);

/// Thousands of a project's tests, in the order in which they may notice a change to one source.
struct RankedTests {
  /// Mapping leads to the source, or their RUN lines or history do.
  Strings likely;
  Strings others;
};
RankedTests rankTestsFor(const std::string &source, const Tree &tree, const Rules &rules,
                         Mapper &mapper);

/// The lit tests below a folder, each with its whole path as its name.
std::vector<TreeEntry> testsBelow(const Tree &tree, const std::string &folder);

} // namespace culprit
