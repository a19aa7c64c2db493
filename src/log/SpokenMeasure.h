#pragma once

#include <string>
#include <string_view>

namespace culprit {

/// The name that --measure has for the number of which the text says that it got worse, or "".
std::string measureSpokenOf(std::string_view text);

} // namespace culprit
