#pragma once

#include "build/BuildSite.h"
#include "build/Check.h"
#include "model/RunResult.h"

namespace culprit {

/// Runs the command of --run with `tools` first on its PATH, and judges it as git bisect run does.
RunResult runUserCommand(const Check &check, const fs::path &tools, double timeoutSeconds,
                         const BuildSite &site, const Rules &rules);

/// For a command that fails at both ends. Throws Error where it never got to do its work.
void refuseMistypedCommand(const Failure &failure);

} // namespace culprit
