#include "bisect/BisectReport.h"
#include "cli/Commands.h"
#include "history/Recall.h"
#include "report/Document.h"
#include "sys/Progress.h"

#include "bisect/measure/Steps.h"
#include "run/Numbers.h"
#include "text/Display.h"
#include "text/ShellWords.h"
#include <fmt/format.h>

namespace culprit {
namespace {

struct BisectArguments : BisectOptions {
  std::string database;
  std::string format = "text";
};

/// Gives the options the check that --run or a crash reproducer asks for.
void chooseCommand(const Context &context, BisectOptions &options, Strings &notices) {
  if (isCrashReproducer(options.input.path)) {
    if (!options.tests.empty())
      throw Error("a crash reproducer and --test do not go together; leave one of them out");
    options.commandCheck = checkForReproducer(options.input.path, context.workDirectory, notices);
  } else if (!options.command.empty()) {
    options.commandCheck = checkForCommand(options.command, context.workDirectory);
  }
  if (options.isolate && !options.commandCheck)
    throw Error("--isolate needs a command that compiles; give one with --run, or give the script "
                "that Clang wrote when it crashed");
  if (options.measure.empty() && !options.threshold.empty())
    throw Error("--threshold is about a number; name that with --measure");
  if (options.measure.empty())
    return;
  requireMeasure(options.measure, context.rules);
  LeastChange::parse(options.threshold);
  if (!options.commandCheck && (options.tests.size() != 1 || !options.input.path.empty()))
    throw Error("--measure needs --run or exactly one test, and no log");
}

/// The arguments of LLVM's own tools hold no secret, but those of any other program may.
void withholdCommand(const std::string &command, Report &report) {
  static const Regex tool(
      R"(^(?:opt|llc|lli|clang.*|llvm-.*|ld\.lld|mlir-.*|flang.*|FileCheck|not)$)");
  if (std::ranges::all_of(splitCommands(command),
                          [](const Strings &words) { return tool.matches(words[0]); }))
    return;
  for (Finding &finding : report.findings) {
    finding.failure.test = "the command of --run";
    finding.failure.command.clear();
    if (finding.verdict)
      finding.verdict->repeat =
          replaceAll(finding.verdict->repeat, shellJoin({command}), "\"${RUN:?}\"");
  }
}

int runBisect(const Context &context, BisectArguments options) {
  const bool isPublished = options.format == "markdown" || options.format == "html";
  const bool ofCommits = options.toolchains.empty();
  if (namesTest(context, options.input.path))
    options.tests.insert(options.tests.begin(), std::exchange(options.input.path, ""));
  if (ofCommits && options.input.path.empty() && options.tests.empty() && options.command.empty())
    throw Error("bisect needs a log, a URL, --test or --run; see 'culprit bisect --help'");
  options.repeated = context.given.howToSearch;
  append(options.repeated, isPublished ? Strings() : context.given.where);
  if (ofCommits)
    context.requireRepository();
  Strings notices;
  chooseCommand(context, options, notices);
  Report input =
      options.commandCheck ? Report{.notices = notices} : readInput(context, options.input);
  recall(context, options.database, input);
  for (const Finding &finding : input.findings)
    if (finding.problem)
      announce(fmt::format("{}: {}", finding.failure.title(), summaryOf(*finding.problem)));
  auto [report, answered] =
      (ofCommits ? bisectReport : bisectToolchains)(context, options, std::move(input));
  if (!options.tests.empty())
    recall(context, options.database, report);
  if (isPublished)
    withholdCommand(options.command, report);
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
       {"--measure", "NAME", &o.measure,
        "Bisect a number instead of a failure: vgprs, sgprs, agprs, scratch, lds, occupancy, "
        "spills, "
        "code-size, time, memory, instructions, or the last one that is printed."},
       {"--threshold", "VALUE", &o.threshold,
        "With --measure, pass over any change below this one, such as 5% or 8."},
       excluding({"--measure", "--find-fix"}, {"--isolate", "", &o.isolate,
                                               "With --run, go on to the source file, the pass and "
                                               "the function that bring the failure."}),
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
           "bisect --run 'llc -mcpu=gfx942 kernel.ll -o -' --measure vgprs --good HEAD~40",
           "bisect --run 'make clean all CC=clang && ./run-tests' --isolate --good HEAD~40",
           "bisect crash-1a2b3c.sh --reduce --good HEAD~40",
           "bisect --test llvm/test/CodeGen/AMDGPU/add.ll --good v1 --bad v2"},
          "The exit status is 0 if there is an answer, 1 if a verdict is ambiguous, not-reproduced "
          "or interrupted, and 2 after an error.",
          [values](const Context &context) { return runBisect(context, *values); },
          /*stopsInOrder=*/true};
}

} // namespace culprit
