#pragma once

#include "culprit/model/Report.h"
#include "triage/Context.h"

namespace culprit {

/// Makes a stored verdict speak of today: whether its commit has been reverted, and whether its
/// advice is still needed. None of that is stored.
void bringUpToDate(const Context &context, Finding &finding);

} // namespace culprit
