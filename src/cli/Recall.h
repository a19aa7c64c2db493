#pragma once

#include "cli/Options.h"

namespace culprit {

/// Gives each failure what the nightly history, if there is one, knows of it.
void recall(const Context &context, Report &report);

} // namespace culprit
