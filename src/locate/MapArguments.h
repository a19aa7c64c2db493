#pragma once

#include "culprit/model/Report.h"
#include "locate/Trace.h"
#include "locate/Tree.h"

namespace culprit {

/// What `culprit map` answers. Each argument is a test, a source file or a folder of either, by its
/// path or the end of it, or a test by its name in lit. An empty `revision` means HEAD and the
/// files that are only in the working tree. Throws Error for an argument that names nothing.
/// With `trace`, a test's files come with the functions that it ran.
std::vector<TestMapping>
mapArguments(const Strings &arguments, const Repository &repository, const std::string &revision,
             const Rules &rules, const fs::path &cache,
             const std::function<Trace(const std::string &test)> &trace = {});

} // namespace culprit
