#pragma once

#include "log/LogReader.h"

namespace culprit {

/// Whether what failed was compiled by a Clang that the bot had just built.
bool isLaterStage(const ParsedLog &log);

/// Reduces a log's cmake command to the settings that rules/cmake.toml allows, and says how this
/// host differs from the one that printed the log.
BotConfiguration configurationOf(const ParsedLog &log, const Rules &rules);

/// The same, but with the settings for any kind of failure, which `narrowedTo` later chooses from.
BotConfiguration wholeConfigurationOf(const ParsedLog &log, const Rules &rules);
BotConfiguration narrowedTo(const std::vector<Failure> &failures, BotConfiguration bot,
                            const Rules &rules);

} // namespace culprit
