#pragma once

#include "text/Text.h"

namespace culprit {

/// Splits a shell line into its simple commands, each a list of unquoted words. Redirections are
/// left out. A backslash escapes only a quote, a space or an operator, so Windows paths survive.
/// Nothing is expanded, and nothing is run.
std::vector<Strings> splitCommands(std::string_view line);

/// A command word without its folder and ".exe".
std::string programName(std::string_view word);
/// A command line with its absolute paths reduced to file names, for people to read.
std::string withoutFolders(std::string_view line);

} // namespace culprit
