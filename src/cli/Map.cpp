#include "cli/Output.h"
#include "cli/SharedOptions.h"
#include "locate/MapArguments.h"
#include "run/TraceTest.h"

namespace culprit {
namespace {

struct MapArguments {
  Strings tests;
  std::string revision;
  std::string buildDirectory;
  std::string format = "text";
};

int runMap(const Context &context, const MapArguments &options) {
  const Repository &repository = context.requireRepository();
  std::function<Trace(const std::string &)> trace;
  if (!options.buildDirectory.empty())
    trace = [&](const std::string &test) {
      return traceTest(repository.root() / test, options.buildDirectory, context.rules);
    };
  print(render(mapArguments(options.tests, repository, options.revision, context.rules,
                            context.indexCache(), trace),
               formatNamed(options.format)));
  return exitStatus::answered;
}

} // namespace

CommandSpec mapCommand() {
  const auto values = std::make_shared<MapArguments>();
  MapArguments &o = *values;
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
          [values](const Context &context) { return runMap(context, *values); }};
}

} // namespace culprit
