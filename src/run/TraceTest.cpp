#include "run/TestRunner.h"

#include "culprit/support/Error.h"
#include "sys/Progress.h"

#include <fmt/format.h>

namespace culprit {

Trace traceTest(const fs::path &test, const fs::path &build, const Rules &rules) {
  if (!fs::is_directory(build / "bin"))
    throw Error(fmt::format("{} has no bin folder; give --build-dir a folder in which the test's "
                            "tools are built",
                            build.string()));
  const TemporaryDirectory scratch;
  const BuildSite site = {.source = test.parent_path(),
                          .build = scratch.path(),
                          .scratch = scratch.path(),
                          .log = scratch.path() / "log",
                          .tracing = Tracing{fs::absolute(build), scratch.path() / "trace"}};
  const RunResult result =
      runStandalone(binFolderOf(build), test, {.testTimeout = usualTestTimeout},
                    /*dumpInputs=*/false, site, rules);
  Trace trace(result.ranTest() ? readFile(scratch.path() / "trace").value_or("") : "");
  if (trace.functionsRun() == 0)
    announce(fmt::format("{} is mapped without a trace: {}.", test.filename().string(),
                         result.reason.empty()
                             ? "its tools have no symbols, or this system does not allow ptrace"
                             : result.reason));
  return trace;
}

} // namespace culprit
