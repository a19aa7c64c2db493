#include "bisect/BisectReport.h"
#include "cli/Output.h"
#include "cli/SharedOptions.h"
#include "culprit/support/Error.h"
#include "history/Recall.h"
#include "report/Document.h"
#include "sys/Progress.h"

#include <fmt/core.h>

namespace culprit {
namespace {

struct BisectArguments : BisectOptions {
  std::string database;
  std::string format = "text";
};

int runBisect(const Context &context, const BisectArguments &options) {
  const bool ofCommits = options.toolchains.empty();
  if (ofCommits && options.input.path.empty() && options.tests.empty())
    throw Error("bisect needs a log, a URL or --test; see 'culprit bisect --help'");
  if (ofCommits)
    context.requireRepository();
  Report report = readInput(context, options.input);
  recall(context, options.database, report);
  for (const Finding &finding : report.findings)
    if (finding.problem)
      announce(fmt::format("{}: {}", finding.failure.title(), summaryOf(*finding.problem)));
  const bool answered = (ofCommits ? bisectReport : bisectToolchains)(context, options, report);
  if (!options.tests.empty())
    recall(context, options.database, report);
  print(render(report, formatNamed(options.format)));
  return answered ? exitStatus::answered : exitStatus::undecided;
}

} // namespace

CommandSpec bisectCommand() {
  const auto values = std::make_shared<BisectArguments>();
  BisectArguments &o = *values;
  const Specs own = {
      {"--pin-test", "FILE|REV", &o.pinTest, "Run this text of the test at every commit"},
      {"--max-problems", "N", &o.mostProblems,
       "How many of the log's problems to bisect (default: 5)"},
      {"--toolchain", "DIR", &o.toolchains,
       "Bisect installed toolchains, oldest first, instead of commits"},
      {"--extend", "", &o.extend, "If the good end fails too, search further back"},
      {"--trust-pr", "", &o.trustPullRequest,
       "Allow building and running an unmerged pull request"},
      {"--fresh", "", &o.fresh, "Run again what earlier runs recorded"},
      {"--dry-run", "", &o.dryRun, "Print the plan and its estimated time, and build nothing"}};
  return {"bisect",
          "Find the commit that caused a failure, and why",
          joined({inputSpecs(o.input),
                  rangeSpecs(o.ends),
                  {testSpec(o.tests), formatSpec(o.format)},
                  own,
                  searchSpecs(o.search, o.build),
                  buildSpecs(o.build),
                  {databaseSpec(o.database)}}),
          {"bisect https://lab.llvm.org/buildbot/#/builders/153/builds/7305",
           "bisect failure.log --good HEAD~40",
           "bisect --test llvm/test/CodeGen/AMDGPU/add.ll --good v1 --bad v2"},
          "Exit status: 0 for an answer; 1 for ambiguous, not-reproduced or interrupted; 2 for an "
          "error.",
          [values](const Context &context) { return runBisect(context, *values); },
          /*stopsInOrder=*/true};
}

} // namespace culprit
