#include "cli/SharedOptions.h"

namespace culprit {

Specs joined(std::initializer_list<Specs> groups) {
  Specs all;
  for (const Specs &group : groups)
    all.insert(all.end(), group.begin(), group.end());
  return all;
}

Specs commonSpecs(CommonOptions &o) {
  return {{"--repo", "DIR", &o.repository, "The checkout (default: the enclosing one)"},
          {"--rules", "DIR", &o.rules, "Add the *.toml rules in this folder"},
          {"--work-dir", "DIR", &o.workDirectory,
           "Where culprit keeps its files (default: ~/.cache/culprit)"}};
}

OptionSpec formatSpec(std::string &format, const char *choices) {
  return {"--format", choices, &format, "The report's format (default: text)"};
}

OptionSpec databaseSpec(std::string &database) {
  return {"--db", "FILE", &database,
          "The history that nightly keeps (default: history.db in --work-dir)"};
}

OptionSpec githubApiSpec(std::string &githubApi) {
  return {.name = "--github-api",
          .value = "URL",
          .target = &githubApi,
          .help = "GitHub's API (default: $GITHUB_API_URL, else https://api.github.com)",
          .variable = "GITHUB_API_URL"};
}

Specs inputSpecs(InputOptions &o, bool required) {
  return {{.name = "INPUT",
           .target = &o.path,
           .help = "A log file, - for standard input, or a Buildbot or GitHub URL",
           .required = required},
          {"--follow", "", &o.follow, "Fetch the build that a pasted report links to"},
          githubApiSpec(o.githubApi)};
}

Specs rangeSpecs(Ends &o) {
  return {{"--good", "REV", &o.good,
           "The last good revision (default: from INPUT, else the parent of --bad)"},
          {"--bad", "REV", &o.bad,
           "A failing revision (default: from INPUT; bisect falls back to HEAD)"}};
}

OptionSpec testSpec(Strings &tests) {
  return {"--test", "TEST", &tests,
          "The test to judge: a path, 'Suite :: path' or premerge's name"};
}

Specs buildSpecs(BuildOptions &b) {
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

Specs searchSpecs(SearchFlags &o, BuildOptions &build) {
  return {{"--proof", "any|boundary", &o.proof, "'boundary' accepts no revert as proof"},
          {"--confidence", "P", &o.confidence, "How sure a verdict must be (default: 0.99)", 0.9,
           0.999999},
          {"--prebuilt", "CMD", &build.prebuilt,
           "A command that prints the folder of a commit's tools, or exits 1"},
          {"--remote", "URL", &o.remote, "Probe on the workers of this Buildbot master or builder"},
          {"--explain", "", &o.explain, "Name the first pass whose output differs"},
          {"--full-checkout", "", &build.fullCheckout,
           "Check out every file, not only what the test needs"}};
}

} // namespace culprit
