#pragma once

#include "text/Text.h"

namespace culprit {

/// A web page or a reply by e-mail shows output that is in no code block as one paragraph. Returns
/// the lines of Ninja's, lit's or a compiler's that it is made of, and none for an ordinary line.
Strings linesRunTogetherIn(std::string_view line);

} // namespace culprit
