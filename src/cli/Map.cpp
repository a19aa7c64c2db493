#include "cli/Commands.h"
#include "locate/MapArguments.h"
#include "run/TestRunner.h"

namespace culprit {

CommandSpec mapCommand() {
  struct Arguments {
    Strings tests;
    std::string revision;
    std::string buildDirectory;
    std::string format = "text";
  };
  const auto values = std::make_shared<Arguments>();
  Arguments &o = *values;
  return {"map",
          "List the files that implement a lit test, or the tests of a file",
          {{.name = "TEST",
            .target = &o.tests,
            .help = "Give a test, a source file or a folder by its path or the end of it, or a "
                    "test as lit ('Suite :: path') or premerge names it.",
            .required = true},
           {"--rev", "REV", &o.revision, "Read the source at this revision. The default is HEAD."},
           {"--build-dir", "DIR", &o.buildDirectory,
            "Also run each test with this build's tools, and name the functions that it runs. The "
            "folder is only read."},
           formatSpec(o.format, "text|markdown|json")},
          {"map llvm/test/tools/llvm-split/AMDGPU/declarations.ll", "map SIFoldOperands.cpp"},
          "",
          [values, &o](const Context &context) {
            const Repository &repository = context.requireRepository();
            std::function<Trace(const std::string &)> trace;
            if (!o.buildDirectory.empty())
              trace = [&](const std::string &test) {
                return traceTest(repository.root() / test, o.buildDirectory, context.rules);
              };
            print(render(mapArguments(o.tests, repository, o.revision, context.rules,
                                      context.indexCache(), trace),
                         formatNamed(o.format)));
            return exitStatus::answered;
          }};
}

} // namespace culprit
