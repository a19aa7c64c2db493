#include "check/CheckChange.h"
#include "cli/Commands.h"

namespace culprit {
namespace {

struct CheckArguments : CheckOptions {
  std::string format = "text";
};

int runCheck(const Context &context, const CheckArguments &options) {
  const Report report = checkChange(context, options);
  print(render(report, formatNamed(options.format)));
  return report.findings.empty() ? exitStatus::answered : exitStatus::undecided;
}

} // namespace

CommandSpec checkCommand() {
  const auto values = std::make_shared<CheckArguments>();
  CheckArguments &o = *values;
  const Specs own = {
      {.name = "REV",
       .target = &o.revision,
       .help = "Check the change that ends in this revision. The default is HEAD."},
      {"--base", "REV", &o.base,
       "Merge the change onto this revision. The default is origin/main, or else the parent of "
       "REV."},
      {"--build-dir", "DIR", &o.buildDirectory,
       "Take the settings and the compiled files from this build of yours. It is only read. The "
       "default is the one in or beside the checkout."},
      formatSpec(o.format)};
  return {
      "check",
      "Say which bots a change would break, before it is merged",
      joined({own, buildSpecs(o.build)}),
      {"check", "check my-branch --base origin/main --build-dir build"},
      "The exit status is 0 if nothing was found, 1 if a bot would break, and 2 after an error.",
      [values](const Context &context) { return runCheck(context, *values); },
      /*stopsInOrder=*/true};
}

} // namespace culprit
