#include "bisect/BisectReport.h"
#include "cli/Commands.h"

namespace culprit {

CommandSpec probeCommand() {
  const auto values = std::make_shared<ProbeOptions>();
  ProbeOptions &o = *values;
  const Specs own = {testSpec(o.tests),
                     {"--build-dir", "DIR", &o.buildDirectory,
                      "Build in this folder, which must not be configured from another checkout. "
                      "The default is a folder in the work directory."},
                     {"--runs", "N", &o.runs,
                      "Run the trials that INPUT asks for, and print each result. The workers of "
                      "'bisect --remote' use this."}};
  return {"probe",
          "Build and test the current checkout, for 'git bisect run'",
          joined({inputSpecs(o.input), own, buildSpecs(o.build)}),
          {"probe failure.log", "probe --test llvm/test/CodeGen/AMDGPU/add.ll --build-dir build"},
          "Put 'git bisect run' in front of the command. The exit status is 0 for a good commit, 1 "
          "for a bad one, 125 for one to skip, and 128 or more after an error.",
          [values, &o](const Context &context) {
            if (o.input.path.empty() && o.tests.empty())
              throw Error("probe needs a log or --test; see 'culprit probe --help'");
            if (o.tests.size() > 1)
              throw Error("probe judges one test; give --test once");
            const Outcome outcome = probe(context, o, print);
            if (outcome == Outcome::Untestable)
              return exitStatus::skip;
            return outcome == Outcome::Bad ? exitStatus::bad : exitStatus::good;
          },
          /*stopsInOrder=*/true};
}

} // namespace culprit
