#include "bisect/BisectReport.h"
#include "cli/Commands.h"
#include "history/Recall.h"
#include "report/Document.h"
#include "sys/Progress.h"

#include <fmt/format.h>

namespace culprit {
namespace {

struct BisectArguments : BisectOptions {
  std::string database;
  std::string format = "text";
};

int runBisect(const Context &context, BisectArguments options) {
  options.isPublished = options.format == "markdown" || options.format == "html";
  const bool ofCommits = options.toolchains.empty();
  if (namesTest(context, options.input.path))
    options.tests.insert(options.tests.begin(), std::exchange(options.input.path, ""));
  if (ofCommits && options.input.path.empty() && options.tests.empty() && options.command.empty())
    throw Error("bisect needs a log, a URL, --test or --run; see 'culprit bisect --help'");
  options.repeated = context.given.howToSearch;
  append(options.repeated, options.isPublished ? Strings() : context.given.where);
  if (ofCommits)
    context.requireRepository();
  Report input = readInput(context, options.input);
  recall(context, options.database, input);
  for (const Finding &finding : input.findings)
    if (finding.problem)
      announce(fmt::format("{}: {}", finding.failure.title(), summaryOf(*finding.problem)));
  auto [report, answered] =
      (ofCommits ? bisectReport : bisectToolchains)(context, options, std::move(input));
  if (!options.tests.empty())
    recall(context, options.database, report);
  report.detailed = options.search.explain;
  print(render(report, formatNamed(options.format)));
  return answered ? exitStatus::answered : exitStatus::undecided;
}

} // namespace

CommandSpec bisectCommand() {
  const auto values = std::make_shared<BisectArguments>();
  BisectArguments &o = *values;
  const Specs subject = repeated(
      {{"--build-dir", "DIR", &o.buildDirectory,
        "Take the settings and the compiled files from this build of yours, which is only read. "
        "The default is the newest build in or beside the checkout."},
       excluding({"--build-dir"},
                 {"--no-build-dir", "", &o.noBuildDirectory,
                  "Start from nothing, although a build of yours is in or beside the checkout."}),
       excluding({"--test", "INPUT"},
                 {"--run", "COMMAND", &o.command,
                  "Run this shell command here instead of a test, with each commit's tools on its "
                  "PATH. Exit "
                  "status 0 is good, 125 skips the commit, and any other is bad."}),
       excluding({"--bad", "--find-fix", "--toolchain", "--prebuilt"},
                 {"--uncommitted", "", &o.uncommitted,
                  "Find which of your uncommitted changes breaks the test."}),
       excluding({"--toolchain", "--extend"}, {"--find-fix", "", &o.findFix,
                                               "Find the commit that ended a failure. --bad is "
                                               "then the older revision, and --good, which "
                                               "is HEAD by default, the newer one."}),
       {"--pin-test", "FILE|REV", &o.pinTest,
        "At every commit, run the test as this file or revision has it."},
       {"--trust-pr", "", &o.trustPullRequest,
        "Allow the code of an unmerged pull request to be built and run on this machine."}});
  const Specs own = {
      {"--max-problems", "N", &o.mostProblems,
       "Bisect at most this many of the log's problems. The default is 5."},
      {"--toolchain", "DIR", &o.toolchains,
       "Bisect installed toolchains instead of commits. Give the option once for each, oldest "
       "first."},
      {"--extend", "", &o.extend, "If the good revision fails too, search further back."},
      {"--fresh", "", &o.fresh,
       "Run the tests again, instead of using the results that earlier runs recorded."},
      {"--dry-run", "", &o.dryRun, "Print the plan and its estimated time, and build nothing."}};
  return {"bisect",
          "Find the commit that caused a failure, and why",
          joined({inputSpecs(o.input),
                  rangeSpecs(o.ends),
                  {testSpec(o.tests), formatSpec(o.format)},
                  subject,
                  own,
                  searchSpecs(o.search, o.build),
                  buildSpecs(o.build),
                  {databaseSpec(o.database)}}),
          {"bisect https://lab.llvm.org/buildbot/#/builders/153/builds/7305",
           "bisect failure.log --good HEAD~40 --build-dir build", "bisect add.ll --good HEAD~40",
           "bisect --run 'llc crash.ll' --good HEAD~40 --build-dir build",
           "bisect --test llvm/test/CodeGen/AMDGPU/add.ll --good v1 --bad v2"},
          "The exit status is 0 if there is an answer, 1 if a verdict is ambiguous, not-reproduced "
          "or interrupted, and 2 after an error.",
          [values](const Context &context) { return runBisect(context, *values); },
          /*stopsInOrder=*/true};
}

} // namespace culprit
