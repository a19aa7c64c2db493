#pragma once

#include "cli/Commands.h"

namespace culprit {

// Both fit the terminal's width.
std::string programHelp(const std::vector<CommandSpec> &commands);
std::string commandHelp(const CommandSpec &command);

/// "culprit bisect [INPUT] [OPTIONS]".
std::string usageOf(const CommandSpec &command);
/// "-j, --jobs N".
std::string spellingOf(const OptionSpec &option);

} // namespace culprit
