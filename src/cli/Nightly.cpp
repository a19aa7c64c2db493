#include "nightly/Nightly.h"
#include "cli/Commands.h"
#include "housekeeping/Housekeeping.h"

namespace culprit {

CommandSpec nightlyCommand() {
  struct Arguments : NightlyOptions {
    std::string configFile;
    std::string format = "text";
    double mostGigabytes = 100;
  };
  const auto values = std::make_shared<Arguments>();
  Arguments &o = *values;
  const Specs own = {
      {"--buildbot", "URL", &o.master, "Read the builds of this Buildbot master."},
      {"--builder", "NAME", &o.sweep.builders,
       "Read only the builders with this name, in which * matches any text."},
      {"--tag", "TAG", &o.sweep.tags, "Read only the builders with this tag."},
      {"--logs", "PATH|URL", &o.logs, "Read this folder of logs, artifact or GitHub run."},
      {"--config", "FILE", &o.configFile, "Read any of these options from this TOML file."},
      databaseSpec(o.database),
      {"--out", "DIR", &o.out, "Write index.html, report.md and report.json to this folder."},
      formatSpec(o.format),
      {"--bisect-budget", "MINUTES", &o.bisectBudget,
       "Stop bisecting after this long. With 0, nothing is bisected. The default is 120.", 0},
      {"--fail-on", "never|new|open", &o.failOn,
       "Exit with status 1 if there is a new regression, or any open one. The default is never."},
      {"--look-back", "N", &o.sweep.lookBack,
       "Read this many builds of a builder that is met for the first time. The default is 10.", 1,
       500},
      {"--requests", "N", &o.sweep.requests,
       "Send this many requests to the master at once. The default is 4.", 1, 16},
      {"--keep-days", "N", &o.keepDays,
       "Remove builds from the history after this many days, unless an open problem needs them. "
       "The default is 365.",
       1},
      {"--max-size", "GB", &o.mostGigabytes,
       "After the run, remove the oldest builds, logs and downloads until the work directory is no "
       "larger than this. The default is 100.",
       0},
      {"--post", "", &o.post, "Comment on each guilty pull request."},
      {"--github-repo", "OWNER/NAME", &o.githubRepository,
       "Look for those pull requests in this repository. The default is llvm/llvm-project."},
      {"--max-comments", "N", &o.mostComments,
       "Write or edit at most this many comments in one run. The default is 5.", 0},
      githubApiSpec(o.githubApi)};
  return {"nightly",
          "Read the bots' builds, bisect new failures, and write a report",
          joined({own, searchSpecs(o.search, o.build), buildSpecs(o.build)}),
          {"nightly --buildbot https://lab.llvm.org/buildbot/ --tag amdgpu --out report",
           "nightly --config nightly.toml"},
          "The exit status is 0 once the report is written, 1 if --fail-on applies or the run was "
          "interrupted, and 2 after an error.",
          [values, &o](const Context &context) {
            const bool succeeded = runNight(context, o, [&](const Report &report) {
              print(render(report, formatNamed(o.format)));
            });
            trimWorkDirectory(context, static_cast<std::uintmax_t>(o.mostGigabytes * 1e9));
            return succeeded ? exitStatus::answered : exitStatus::undecided;
          },
          /*stopsInOrder=*/true,
          &o.configFile};
}

} // namespace culprit
