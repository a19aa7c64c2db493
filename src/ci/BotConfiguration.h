#pragma once

#include "log/LogReader.h"

namespace culprit {

/// Reduces a log's cmake command to the settings that rules/cmake.toml allows, and says how this
/// host differs from the one that printed the log.
BotConfiguration configurationOf(const ParsedLog &log, const Rules &rules);

} // namespace culprit
