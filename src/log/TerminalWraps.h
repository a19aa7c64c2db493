#pragma once

#include <string>
#include <string_view>

namespace culprit {

/// Text that was copied from a terminal may be broken at the window's edge, in the middle of words.
/// Returns it with those lines joined again, and any other text as it is.
std::string withoutTerminalWraps(std::string_view text);

} // namespace culprit
