#pragma once

#include "culprit/model/Report.h"
#include "rules/Rules.h"

namespace culprit {

/// Gives a crash that no test or target of LLVM's would show again the `culprit bisect --run`
/// command that finds its commit, and says in its hint what that command needs.
void offerBisectCommand(Finding &finding, const Rules &rules);

} // namespace culprit
