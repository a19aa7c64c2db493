#include "cli/Commands.h"

namespace culprit {

Specs joined(std::initializer_list<Specs> groups) {
  Specs all;
  for (const Specs &group : groups)
    all.insert(all.end(), group.begin(), group.end());
  return all;
}

Specs repeated(Specs specs, Strings CommonOptions::*list) {
  for (OptionSpec &spec : specs)
    spec.repeatedIn = list;
  return specs;
}

OptionSpec excluding(Strings others, OptionSpec spec) {
  spec.excludes = std::move(others);
  return spec;
}

Specs commonSpecs(CommonOptions &o) {
  return repeated(
      {{"--repo", "DIR", &o.repository,
        "Use this git checkout. The default is the one that holds the current folder."},
       {"--rules", "DIR", &o.rules, "Add the *.toml rules in this folder."},
       {"--work-dir", "DIR", &o.workDirectory,
        "Keep culprit's builds, logs and caches here. The default is ~/.cache/culprit."}},
      &CommonOptions::where);
}

OptionSpec formatSpec(std::string &format, const char *choices) {
  return {"--format", choices, &format, "Print the report in this format. The default is text."};
}

OptionSpec databaseSpec(std::string &database) {
  return {"--db", "FILE", &database,
          "Use this history of nightly runs. The default is history.db in ~/.local/share/culprit, "
          "or in --work-dir if that is given."};
}

OptionSpec nightlyConfigSpec(std::string &file) {
  return {"--config", "FILE", &file,
          "Take the history and the checkout from this file of nightly's."};
}

OptionSpec githubApiSpec(std::string &githubApi) {
  return {.name = "--github-api",
          .value = "URL",
          .target = &githubApi,
          .help = "Reach GitHub's API at this URL. The default is $GITHUB_API_URL, or else "
                  "https://api.github.com.",
          .variable = "GITHUB_API_URL"};
}

Specs inputSpecs(InputOptions &o, bool required) {
  return {
      {.name = "INPUT",
       .target = &o.path,
       .help = "Read the failure from this log file, Buildbot URL or GitHub URL. Give - for "
               "standard input.",
       .required = required},
      repeated({{"--follow", "", &o.follow, "Fetch the build that a pasted report links to."}})[0],
      githubApiSpec(o.githubApi)};
}

Specs rangeSpecs(Ends &o) {
  return {{"--good", "REV", &o.good,
           "Start the range at this passing revision. The default comes from INPUT, or else is the "
           "parent of --bad."},
          {"--bad", "REV", &o.bad,
           "End the range at this failing revision. The default comes from INPUT; if that names "
           "none, bisect uses HEAD."}};
}

OptionSpec testSpec(Strings &tests) {
  return {
      "--test", "TEST", &tests,
      "Run this test. Give its path, or its name as lit ('Suite :: path') or premerge prints it."};
}

Specs buildSpecs(BuildOptions &b) {
  return repeated(
      {{"--cmake-arg", "ARG", &b.cmakeArguments,
        "Pass this argument to cmake, as in --cmake-arg=-DX=Y."},
       {"--setup", "CMD", &b.setup,
        "Run this shell command in the checkout before each build. If it fails, culprit stops. "
        "Give it a secret in a variable whose name starts with CULPRIT_SETUP_."},
       {"--source-dir", "FOLDER", &b.sourceDirectory,
        "Configure this folder of the checkout. The default is llvm, or else the top folder."},
       {"--target", "NAME", &b.targets,
        "Build this target instead of the tools that the test's RUN lines name."},
       {"--lit", "PROGRAM", &b.lit,
        "Run tests with this lit. The default is the build's own, or else an installed one."},
       {.name = "--jobs",
        .value = "N",
        .target = &b.jobs,
        .help = "Run this many build jobs at once. By default, Ninja decides.",
        .shortName = "-j"},
       {"--build-timeout", "SECONDS", &b.buildTimeout,
        "Stop a build that takes longer than this. The default is 21600, which is six hours."},
       {"--test-timeout", "SECONDS", &b.testTimeout,
        "Stop a run of the test that takes longer than this. The default is 600, or the bot's "
        "limit."}});
}

Specs searchSpecs(SearchFlags &o, BuildOptions &build) {
  return repeated(
      {{"--proof", "any|boundary", &o.proof,
        "With 'boundary', a commit is not blamed just because reverting it helps. The default "
        "is 'any'."},
       {"--confidence", "P", &o.confidence,
        "Repeat the test until the verdict is this probable. The default is 0.99.", 0.9, 0.999999},
       {"--prebuilt", "CMD", &build.prebuilt,
        "Ask this command for a commit's built tools. It gets the commit as its argument, and "
        "prints their folder, or exits with 1 if it has none."},
       // A worker builds as its owner has set it up.
       excluding({"--build-dir", "--host", "--setup", "--prebuilt", "--target", "--source-dir",
                  "--dry-run"},
                 {"--remote", "URL", &o.remote,
                  "Build and test on the workers of this Buildbot master or builder."}),
       {"--explain", "", &o.explain,
        "Name the first compiler pass whose output the guilty commit changes, and print every "
        "probe."},
       {"--narrow", "auto|always|never", &o.narrow,
        "Go on from the guilty commit to its guilty hunks. The default, auto, does so while "
        "that costs about as much as the search did."},
       {"--reduce", "", &o.reduce,
        "Shrink the IR or MIR of the test or the command with llvm-reduce, to the least that shows "
        "the difference."},
       excluding(
           {"--build-dir", "--prebuilt"},
           {"--host", "TRIPLE", &build.host,
            "Cross-build the tools for this host, such as aarch64-linux-gnu, and run them under "
            "qemu-user."}),
       {"--full-checkout", "", &build.fullCheckout,
        "Check out every file, not only what the test needs."}});
}

} // namespace culprit
