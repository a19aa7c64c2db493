#include "cli/Commands.h"

namespace culprit {
namespace {

using Specs = std::vector<OptionSpec>;

Specs joined(std::initializer_list<Specs> groups) {
  Specs all;
  for (const Specs &group : groups)
    all.insert(all.end(), group.begin(), group.end());
  return all;
}

Specs basics(Options &o) {
  return {{"--repo", "DIR", &o.repository, "The checkout (default: the enclosing one)"},
          {"--rules", "DIR", &o.rules, "Add the *.toml rules in this folder"},
          {"--work-dir", "DIR", &o.workDirectory,
           "Where culprit keeps its files (default: ~/.cache/culprit)"}};
}

OptionSpec format(Options &o, const char *choices = "text|markdown|json|html") {
  return {"--format", choices, &o.format, "The report's format (default: text)"};
}

OptionSpec database(Options &o) {
  return {"--db", "FILE", &o.database,
          "The history that nightly keeps (default: history.db in --work-dir)"};
}

OptionSpec githubApi(Options &o) {
  return {.name = "--github-api",
          .value = "URL",
          .target = &o.githubApi,
          .help = "GitHub's API (default: $GITHUB_API_URL, else https://api.github.com)",
          .variable = "GITHUB_API_URL"};
}

Specs input(Options &o, bool required = false) {
  return {{.name = "INPUT",
           .target = &o.input,
           .help = "A log file, - for standard input, or a Buildbot or GitHub URL",
           .required = required},
          {"--follow", "", &o.follow, "Fetch the build that a pasted report links to"},
          githubApi(o)};
}

Specs range(Options &o) {
  return {{"--good", "REV", &o.good,
           "The last good revision (default: from INPUT, else the parent of --bad)"},
          {"--bad", "REV", &o.bad,
           "A failing revision (default: from INPUT; bisect falls back to HEAD)"}};
}

OptionSpec test(Options &o) {
  return {"--test", "TEST", &o.tests,
          "The test to judge: a path, 'Suite :: path' or premerge's name"};
}

Specs building(Options &o) {
  BuildOptions &b = o.build;
  return {{"--cmake-arg", "ARG", &b.cmakeArguments,
           "One more argument for cmake, as in --cmake-arg=-DX=Y"},
          {"--setup", "CMD", &b.setup, "A shell command to run in the checkout before each build"},
          {"--source-dir", "FOLDER", &b.sourceDirectory,
           "The checkout's folder with the top CMakeLists.txt (default: llvm, else .)"},
          {"--target", "NAME", &b.targets, "Build this instead of the RUN lines' tools"},
          {"--lit", "PROGRAM", &b.lit,
           "The lit to run (default: the build's own, else an installed one)"},
          {.name = "--jobs",
           .value = "N",
           .target = &b.jobs,
           .help = "Parallel build jobs (default: Ninja's)",
           .shortName = "-j"},
          {"--build-timeout", "SECONDS", &b.buildTimeout,
           "The longest that one build may take (default: 21600)"},
          {"--test-timeout", "SECONDS", &b.testTimeout,
           "The longest that one run of the test may take (default: 600)"}};
}

Specs searching(Options &o) {
  return {{"--proof", "any|boundary", &o.proof, "'boundary' accepts no revert as proof"},
          {"--confidence", "P", &o.confidence, "How sure a verdict must be (default: 0.99)", 0.9,
           0.999999},
          {"--prebuilt", "CMD", &o.build.prebuilt,
           "A command that prints the folder of a commit's tools, or exits 1"},
          {"--remote", "URL", &o.remote, "Probe on the workers of this Buildbot master or builder"},
          {"--explain", "", &o.explain, "Name the first pass whose output differs"},
          {"--full-checkout", "", &o.build.fullCheckout,
           "Check out every file, not only what the test needs"}};
}

CommandSpec triage(Options &o) {
  return {"triage",
          "Say what failed and where to look; builds nothing",
          joined({input(o, /*required=*/true), range(o), {format(o), database(o)}}),
          {"triage failure.log", "triage https://lab.llvm.org/buildbot/#/builders/153/builds/7305"},
          "",
          runTriage};
}

CommandSpec map(Options &o) {
  return {"map",
          "List the files that implement a lit test",
          {{.name = "TEST",
            .target = &o.tests,
            .help = "A path, 'Suite :: path' or premerge's name",
            .required = true},
           {"--rev", "REV", &o.revision, "The revision to read (default: HEAD)"},
           format(o, "text|markdown|json")},
          {"map llvm/test/tools/llvm-split/AMDGPU/declarations.ll"},
          "",
          runMap};
}

CommandSpec bisect(Options &o) {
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
          joined({input(o),
                  range(o),
                  {test(o), format(o)},
                  own,
                  searching(o),
                  building(o),
                  {database(o)}}),
          {"bisect https://lab.llvm.org/buildbot/#/builders/153/builds/7305",
           "bisect failure.log --good HEAD~40",
           "bisect --test llvm/test/CodeGen/AMDGPU/add.ll --good v1 --bad v2"},
          "Exit status: 0 for an answer; 1 for ambiguous, not-reproduced or interrupted; 2 for an "
          "error.",
          runBisect,
          /*stopsInOrder=*/true};
}

CommandSpec probe(Options &o) {
  const Specs own = {
      test(o),
      {"--build-dir", "DIR", &o.buildDirectory, "The build to use (default: one below --work-dir)"},
      {"--runs", "N", &o.runs, "Run the test up to N times and print each run, for --remote"}};
  return {"probe",
          "Judge the current checkout, for 'git bisect run'",
          joined({input(o), own, building(o)}),
          {"probe failure.log", "probe --test llvm/test/CodeGen/AMDGPU/add.ll --build-dir build"},
          "Put 'git bisect run' in front of it. Exit status: 0 good, 1 bad, 125 skip, 128 or more "
          "for an error.",
          runProbe,
          /*stopsInOrder=*/true};
}

CommandSpec nightly(Options &o) {
  NightlyOptions &n = o.nightly;
  const Specs own = {
      {"--buildbot", "URL", &n.master, "The master to sweep"},
      {"--builder", "NAME", &n.sweep.builders, "Sweep only these builders; * is a wildcard"},
      {"--tag", "TAG", &n.sweep.tags, "Sweep only the builders with this tag"},
      {"--logs", "PATH|URL", &n.logs, "Also read this folder of logs, artifact, or GitHub run"},
      {"--config", "FILE", &o.configFile, "A TOML file with any of these options"},
      database(o),
      {"--out", "DIR", &n.out, "Write index.html, report.md and report.json here"},
      format(o),
      {"--bisect-budget", "MINUTES", &n.bisectBudget,
       "How long to bisect; 0 means not at all (default: 120)", 0},
      {"--fail-on", "never|new|open", &n.failOn, "Which regressions make the exit status 1"},
      {"--look-back", "N", &n.sweep.lookBack,
       "How many builds to read of a builder met for the first time (default: 10)", 1, 500},
      {"--requests", "N", &n.sweep.requests, "Parallel requests to the master (default: 4)", 1, 16},
      {"--post", "", &n.post, "Comment on each guilty pull request"},
      {"--github-repo", "OWNER/NAME", &n.githubRepository,
       "Where those pull requests are (default: llvm/llvm-project)"},
      {"--max-comments", "N", &n.mostComments,
       "How many comments one run may write or edit (default: 5)", 0},
      githubApi(o)};
  return {"nightly",
          "Sweep the bots, remember, bisect what is new, and report",
          joined({own, searching(o), building(o)}),
          {"nightly --buildbot https://lab.llvm.org/buildbot/ --tag amdgpu --out report",
           "nightly --config nightly.toml"},
          "Exit status: 0 once the report is written; 1 for --fail-on or an interruption; 2 for an "
          "error.",
          runNightly,
          /*stopsInOrder=*/true};
}

CommandSpec history(Options &o) {
  return {"history",
          "Show what the nightly runs have seen of a test",
          {{.name = "TEST",
            .target = &o.tests,
            .help = "A path, 'Suite :: path', premerge's name or a file name",
            .required = true},
           database(o),
           format(o)},
          {"history llvm/test/CodeGen/AMDGPU/add.ll"},
          "",
          runHistory};
}

CommandSpec doctor(Options &o) {
  return {"doctor",
          "Check this machine and checkout, and say how to mend them",
          {githubApi(o), format(o, "text|markdown|json")},
          {"doctor --repo llvm-project"},
          "Exit status: 0 where bisect can work, and 1 where it cannot.",
          runDoctor};
}

CommandSpec clean(Options &o) {
  return {"clean",
          "Show and free what culprit has stored",
          {{"--builds", "", &o.cleanBuilds, "Remove checkouts and builds; journals and logs stay"},
           {"--caches", "", &o.cleanCaches, "Remove downloads and the source index"},
           {"--all", "", &o.cleanAll, "Remove everything but the nightly history"}},
          {"clean --builds"},
          "With no flag, nothing is removed. --repo limits it to one checkout's files.",
          runClean};
}

} // namespace

Strings OptionSpec::choices() const {
  return !value.empty() && toLower(value) == value ? split(value, "|") : Strings();
}

std::string_view programVersion() {
  return
#include "Version.inc"
      ;
}

std::vector<CommandSpec> commandsFor(Options &options) {
  std::vector<CommandSpec> commands;
  for (const auto declare : {triage, map, bisect, probe, nightly, history, doctor, clean}) {
    CommandSpec &command = commands.emplace_back(declare(options));
    command.options = joined({command.options, basics(options)});
  }
  return commands;
}

} // namespace culprit
