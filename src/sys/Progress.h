#pragma once

#include <string_view>

namespace culprit {

/// True for a terminal, unless NO_COLOR or TERM=dumb says otherwise.
bool wantsColour(int descriptor);

/// 80 for what is no terminal.
size_t terminalWidth(int descriptor);

/// Prints a line that stays, on stderr.
void announce(std::string_view line);
/// Shows what is under way: one rewritten line on a terminal, a plain line now and then elsewhere.
void showStatus(std::string_view line);
void clearStatus();

} // namespace culprit
