#pragma once

#include "bisect/Jobs.h"
#include "build/Workspace.h"

namespace culprit {

/// Builds the jobs here in one configuration after another, cheapest first. A cheaper one must
/// never be why a failure has no culprit, so such a failure goes on to the next.
Answers decideHere(const Request &request, const std::vector<Job> &jobs, Workspace &workspace,
                   Strings &notices);

} // namespace culprit
