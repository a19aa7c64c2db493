#include "bisect/Probe.h"
#include "cli/Output.h"
#include "cli/SharedOptions.h"
#include "culprit/support/Error.h"

namespace culprit {
namespace {

int runProbe(const Context &context, const ProbeOptions &options) {
  if (options.input.path.empty() && options.tests.empty())
    throw Error("probe needs a log or --test; see 'culprit probe --help'");
  if (options.tests.size() > 1)
    throw Error("probe judges one test; give --test once");
  const Outcome outcome = probe(context, options, print);
  if (outcome == Outcome::Untestable)
    return exitStatus::skip;
  return outcome == Outcome::Bad ? exitStatus::bad : exitStatus::good;
}

} // namespace

CommandSpec probeCommand() {
  const auto values = std::make_shared<ProbeOptions>();
  ProbeOptions &o = *values;
  const Specs own = {
      testSpec(o.tests),
      {"--build-dir", "DIR", &o.buildDirectory, "The build to use (default: one below --work-dir)"},
      {"--runs", "N", &o.runs, "Run the test up to N times and print each run, for --remote"}};
  return {"probe",
          "Judge the current checkout, for 'git bisect run'",
          joined({inputSpecs(o.input), own, buildSpecs(o.build)}),
          {"probe failure.log", "probe --test llvm/test/CodeGen/AMDGPU/add.ll --build-dir build"},
          "Put 'git bisect run' in front of it. Exit status: 0 good, 1 bad, 125 skip, 128 or more "
          "for an error.",
          [values](const Context &context) { return runProbe(context, *values); },
          /*stopsInOrder=*/true};
}

} // namespace culprit
