#include "nightly/Nightly.h"
#include "cli/Output.h"
#include "cli/SharedOptions.h"

namespace culprit {
namespace {

struct NightlyArguments : NightlyOptions {
  std::string configFile;
  std::string format = "text";
};

int runNightly(const Context &context, const NightlyArguments &options) {
  const bool succeeded = runNight(context, options, [&](const Report &report) {
    print(render(report, formatNamed(options.format)));
  });
  return succeeded ? exitStatus::answered : exitStatus::undecided;
}

} // namespace

CommandSpec nightlyCommand() {
  const auto values = std::make_shared<NightlyArguments>();
  NightlyArguments &o = *values;
  const Specs own = {
      {"--buildbot", "URL", &o.master, "The master to sweep"},
      {"--builder", "NAME", &o.sweep.builders, "Sweep only these builders; * is a wildcard"},
      {"--tag", "TAG", &o.sweep.tags, "Sweep only the builders with this tag"},
      {"--logs", "PATH|URL", &o.logs, "Also read this folder of logs, artifact, or GitHub run"},
      {"--config", "FILE", &o.configFile, "A TOML file with any of these options"},
      databaseSpec(o.database),
      {"--out", "DIR", &o.out, "Write index.html, report.md and report.json here"},
      formatSpec(o.format),
      {"--bisect-budget", "MINUTES", &o.bisectBudget,
       "How long to bisect; 0 means not at all (default: 120)", 0},
      {"--fail-on", "never|new|open", &o.failOn, "Which regressions make the exit status 1"},
      {"--look-back", "N", &o.sweep.lookBack,
       "How many builds to read of a builder met for the first time (default: 10)", 1, 500},
      {"--requests", "N", &o.sweep.requests, "Parallel requests to the master (default: 4)", 1, 16},
      {"--post", "", &o.post, "Comment on each guilty pull request"},
      {"--github-repo", "OWNER/NAME", &o.githubRepository,
       "Where those pull requests are (default: llvm/llvm-project)"},
      {"--max-comments", "N", &o.mostComments,
       "How many comments one run may write or edit (default: 5)", 0},
      githubApiSpec(o.githubApi)};
  return {"nightly",
          "Sweep the bots, remember, bisect what is new, and report",
          joined({own, searchSpecs(o.search, o.build), buildSpecs(o.build)}),
          {"nightly --buildbot https://lab.llvm.org/buildbot/ --tag amdgpu --out report",
           "nightly --config nightly.toml"},
          "Exit status: 0 once the report is written; 1 for --fail-on or an interruption; 2 for an "
          "error.",
          [values](const Context &context) { return runNightly(context, *values); },
          /*stopsInOrder=*/true,
          &o.configFile};
}

} // namespace culprit
