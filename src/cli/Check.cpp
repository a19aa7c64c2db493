#include "check/CheckChange.h"
#include "cli/Commands.h"

namespace culprit {
namespace {

struct CheckArguments : CheckOptions {
  std::string format = "text";
};

int runCheck(const Context &context, const CheckArguments &options) {
  constexpr int incomplete = 3;
  const CheckReport checked = checkChange(context, options);
  print(render(checked, formatNamed(options.format)));
  if (!checked.report.findings.empty())
    return exitStatus::undecided;
  return checked.isComplete() ? exitStatus::answered : incomplete;
}

} // namespace

CommandSpec checkCommand() {
  const auto values = std::make_shared<CheckArguments>();
  CheckArguments &o = *values;
  const Specs own = {
      {.name = "REV",
       .target = &o.revision,
       .help = "Check the change that ends in this revision. The default is the working tree as it "
               "stands, or in a pre-push hook what is being pushed."},
      {"--base", "REV", &o.base,
       "Merge the change onto this revision. The default is the branch's upstream, or else the "
       "newest main branch of your remotes."},
      {"--build-dir", "DIR", &o.buildDirectory,
       "Take the settings and the compiled files from this build of yours. It is only read. The "
       "default is the one in or beside the checkout."},
      {.name = "--no-build",
       .target = &o.noBuild,
       .help = "Only read the change. Nothing is compiled or run.",
       .excludes = {"--build-dir", "--budget"}},
      {"--budget", "MINUTES", &o.budgetMinutes,
       "Spend this long on tests that the change did not edit. The default is 5.", 0},
      {.name = "--pre-push",
       .target = &o.prePush,
       .help = "Check what git says on standard input that it is pushing, even if that is nothing.",
       .excludes = {"REV"}},
      formatSpec(o.format)};
  return {"check",
          "Say which bots a change would break, before it is merged",
          joined({own, buildSpecs(o.build)}),
          {"check", "check my-branch --base origin/main --build-dir build"},
          "The exit status is 0 if nothing was found, 1 if a bot would break, 2 after an error or "
          "without a build, and 3 if nothing was found but a changed file or an edited test could "
          "not be checked.",
          [values](const Context &context) { return runCheck(context, *values); },
          /*stopsInOrder=*/true};
}

} // namespace culprit
