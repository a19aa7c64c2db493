#include "cli/Commands.h"
#include "housekeeping/Housekeeping.h"

namespace culprit {

CommandSpec cleanCommand() {
  const auto values = std::make_shared<CleanOptions>();
  CleanOptions &o = *values;
  return {"clean",
          "Show what culprit has stored, and free the space",
          {{"--builds", "", &o.builds,
            "Remove culprit's checkouts and builds. Journals and logs stay."},
           {"--caches", "", &o.caches, "Remove the downloads and the source index."},
           {"--all", "", &o.all, "Remove everything but the nightly history."}},
          {"clean --builds"},
          "Nothing is removed unless you pass --builds, --caches or --all. With --repo, only the "
          "files kept for that checkout are shown or removed.",
          [values, &o](const Context &context) {
            clean(context, o, print);
            return exitStatus::answered;
          }};
}

} // namespace culprit
