#include "culprit/cli/Main.h"

#include "cli/Options.h"
#include "culprit/support/Error.h"
#include "support/Interrupt.h"
#include "support/Progress.h"

#include <CLI/CLI.hpp>

#include <csignal>

namespace culprit {
namespace {

void addBasics(CLI::App &command, Options &options) {
  command.add_option("--repo", options.repository, "The checkout (default: the enclosing one)")
      ->type_name("DIR");
  command.add_option("--rules", options.rules, "Add the *.toml rules in this folder")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command
      .add_option("--work-dir", options.workDirectory,
                  "Where culprit keeps its files (default: ~/.cache/culprit)")
      ->type_name("DIR");
}

void addFormat(CLI::App &command, Options &options) {
  command.add_option("--format", options.format, "The report's format")
      ->check(CLI::IsMember({"text", "markdown", "json"}))
      ->type_name("");
}

CLI::Option *addInput(CLI::App &command, Options &options) {
  command.add_flag("--follow", options.follow, "Fetch the build that a pasted report links to");
  command
      .add_option("--github-api", options.githubApi,
                  "GitHub's API (default: https://api.github.com)")
      ->type_name("URL")
      ->envname("GITHUB_API_URL");
  return command
      .add_option("INPUT", options.input,
                  "A log file, - for standard input, or a Buildbot or GitHub URL")
      ->type_name("");
}

void addRange(CLI::App &command, Options &options) {
  command
      .add_option("--good", options.good,
                  "The last good revision (default: from INPUT, else the parent of --bad)")
      ->type_name("REV");
  command
      .add_option("--bad", options.bad,
                  "A failing revision (default: from INPUT; bisect falls back to HEAD)")
      ->type_name("REV");
}

void addBuilding(CLI::App &command, Options &options) {
  BuildOptions &build = options.build;
  command
      .add_option("--test", options.tests,
                  "The test to judge: a path, 'Suite :: path' or premerge's name")
      ->type_name("TEST")
      ->allow_extra_args(false);
  command
      .add_option("--cmake-arg", build.cmakeArguments,
                  "One more argument for cmake, as in --cmake-arg=-DX=Y")
      ->type_name("ARG")
      ->allow_extra_args(false);
  command
      .add_option("--setup", build.setup,
                  "A shell command to run in the checkout before each build")
      ->type_name("CMD");
  command
      .add_option("--source-dir", build.sourceDirectory,
                  "The folder of the top CMakeLists.txt (default: llvm, else .)")
      ->type_name("DIR");
  command.add_option("--target", build.targets, "Build this instead of the RUN lines' tools")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command
      .add_option("--lit", build.lit,
                  "The lit program (default: the build's own, else an installed one)")
      ->type_name("FILE");
  command.add_option("-j,--jobs", build.jobs, "Parallel build jobs (default: Ninja's)")
      ->type_name("N")
      ->check(CLI::Range(1, 100000).description(""));
  command
      .add_option("--build-timeout", build.buildTimeout,
                  "The longest that one build may take (default: 21600)")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 10000000).description(""));
  command
      .add_option("--test-timeout", build.testTimeout,
                  "The longest that one run of the test may take (default: 600)")
      ->type_name("SECONDS")
      ->check(CLI::Range(1, 10000000).description(""));
}

void addTriage(CLI::App &command, Options &options) {
  addInput(command, options)->required();
  addRange(command, options);
  addFormat(command, options);
  command.footer("Examples:\n  culprit triage failure.log\n  culprit triage "
                 "https://lab.llvm.org/buildbot/#/builders/153/builds/7305");
}

void addMap(CLI::App &command, Options &options) {
  command.add_option("TEST", options.tests, "A path, 'Suite :: path' or premerge's name")
      ->type_name("")
      ->required();
  command.add_option("--rev", options.revision, "The revision to read (default: HEAD)")
      ->type_name("REV");
  addFormat(command, options);
  command.footer("Example:\n  culprit map llvm/test/tools/llvm-split/AMDGPU/declarations.ll");
}

void addBisect(CLI::App &command, Options &options) {
  addInput(command, options);
  addRange(command, options);
  addFormat(command, options);
  addBuilding(command, options);
  command.add_option("--pin-test", options.pinTest, "Run this text of the test at every commit")
      ->type_name("FILE|REV");
  command.add_option("--proof", options.proof, "'boundary' accepts no revert as proof")
      ->check(CLI::IsMember({"any", "boundary"}))
      ->type_name("");
  command
      .add_option("--confidence", options.confidence, "How sure a verdict must be (default: 0.99)")
      ->type_name("P")
      ->check(CLI::Range(0.9, 0.999999).description(""));
  command
      .add_option("--max-problems", options.mostProblems,
                  "How many of the log's problems to bisect (default: 5)")
      ->type_name("N")
      ->check(CLI::Range(1, 100000).description(""));
  command
      .add_option("--prebuilt", options.build.prebuilt,
                  "A command that prints the folder of a commit's tools, or exits 1")
      ->type_name("CMD");
  command
      .add_option("--toolchain", options.toolchains,
                  "Bisect installed toolchains, oldest first, instead of commits")
      ->type_name("DIR")
      ->allow_extra_args(false);
  command.add_flag("--extend", options.extend, "If the good end fails too, search further back");
  command.add_flag("--explain", options.explain, "Name the first pass whose output differs");
  command.add_flag("--trust-pr", options.trustPullRequest,
                   "Allow building and running an unmerged pull request");
  command.add_flag("--full-checkout", options.build.fullCheckout,
                   "Check out every file, not only what the test needs");
  command.add_flag("--fresh", options.fresh, "Run again what earlier runs recorded");
  command.add_flag("--dry-run", options.dryRun,
                   "Print the plan and its estimated time, and build nothing");
  command.footer(
      "Examples:\n  culprit bisect https://lab.llvm.org/buildbot/#/builders/153/builds/7305\n"
      "  culprit bisect failure.log --good HEAD~40\n"
      "  culprit bisect --test llvm/test/CodeGen/AMDGPU/add.ll --good v1 --bad v2\n\n"
      "Exit status: 0 for an answer; 1 for ambiguous, not-reproduced or interrupted; 2 for an "
      "error.");
}

void addProbe(CLI::App &command, Options &options) {
  addInput(command, options);
  addBuilding(command, options);
  command
      .add_option("--build-dir", options.buildDirectory,
                  "The build to use (default: one below --work-dir)")
      ->type_name("DIR");
  command.footer("Example:\n  git bisect run culprit probe failure.log\n\n"
                 "Exit status: 0 good, 1 bad, 125 skip, 128 or more for an error.");
}

void addClean(CLI::App &command, Options &options) {
  command.add_flag("--builds", options.cleanBuilds,
                   "Remove checkouts and builds; journals and logs stay");
  command.add_flag("--caches", options.cleanCaches, "Remove downloads and the source index");
  command.add_flag("--all", options.cleanAll, "Remove everything");
  command.footer("With no flag, nothing is removed. --repo limits it to one checkout's "
                 "files.\n\nExample:\n  culprit clean --builds");
}

struct Subcommand {
  const char *name;
  const char *purpose;
  void (*declare)(CLI::App &, Options &);
  int (*run)(const Context &);
  /// It starts children that must be ended, and work that must be recorded, on Ctrl-C.
  bool stopsInOrder;
};

constexpr std::array<Subcommand, 5> subcommands = {{
    {"triage", "Say what failed and where to look; builds nothing", addTriage, runTriage, false},
    {"map", "List the files that implement a lit test", addMap, runMap, false},
    {"bisect", "Find the commit that caused a failure, and why", addBisect, runBisect, true},
    {"probe", "Judge the current checkout, for 'git bisect run'", addProbe, runProbe, true},
    {"clean", "Show and free what culprit has stored", addClean, runClean, false},
}};

int parseAndRun(const Strings &arguments) {
  constexpr const char *version =
#include "Version.inc"
      ;
  Options options;
  CLI::App app("Finds the commit behind a failing LLVM build, and says why it failed.", "culprit");
  app.set_version_flag("--version", std::string("culprit ") + version);
  app.require_subcommand(0, 1);
  app.footer("'culprit COMMAND --help' has each command's options and examples.");
  for (const Subcommand &subcommand : subcommands) {
    CLI::App &command = *app.add_subcommand(subcommand.name, subcommand.purpose);
    subcommand.declare(command, options);
    addBasics(command, options);
  }
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::Success &request) {
    return app.exit(request);
  } catch (const CLI::ParseError &error) {
    const auto chosen = app.get_subcommands();
    throw Error(std::string(error.what()) + "; see 'culprit " +
                (chosen.empty() ? "" : chosen[0]->get_name() + " ") + "--help'");
  }
  for (const Subcommand &subcommand : subcommands) {
    if (!app.got_subcommand(subcommand.name))
      continue;
    if (subcommand.stopsInOrder)
      catchInterrupts();
    return subcommand.run(Context(options));
  }
  throw Error("a command is needed; 'culprit --help' lists them");
}

} // namespace

int runCommandLine(const Strings &arguments) {
  // git takes any status below 128 for a verdict on the commit.
  const bool forGit =
      !arguments.empty() &&
      (arguments[0] == "probe" || (arguments[0].starts_with('-') && isIn("probe", arguments)));
  try {
    return parseAndRun(arguments);
  } catch (const Interrupted &) {
    announce("culprit: interrupted");
    return forGit ? exitStatus::abortBisection + SIGINT : exitStatus::undecided;
  } catch (const std::exception &error) {
    announce("culprit: error: " + replaceAll(error.what(), "\n", " "));
    return forGit ? exitStatus::abortBisection : exitStatus::badInput;
  }
}

} // namespace culprit
