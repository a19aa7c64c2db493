#include "housekeeping/Clean.h"
#include "cli/Output.h"
#include "cli/SharedOptions.h"

namespace culprit {
namespace {

int runClean(const Context &context, const CleanOptions &options) {
  clean(context, options, print);
  return exitStatus::answered;
}

} // namespace

CommandSpec cleanCommand() {
  const auto values = std::make_shared<CleanOptions>();
  CleanOptions &o = *values;
  return {"clean",
          "Show and free what culprit has stored",
          {{"--builds", "", &o.builds, "Remove checkouts and builds; journals and logs stay"},
           {"--caches", "", &o.caches, "Remove downloads and the source index"},
           {"--all", "", &o.all, "Remove everything but the nightly history"}},
          {"clean --builds"},
          "With no flag, nothing is removed. --repo limits it to one checkout's files.",
          [values](const Context &context) { return runClean(context, *values); }};
}

} // namespace culprit
