#pragma once

#include "model/SweptBuild.h"
#include "rules/Rules.h"

namespace culprit {

/// Whether a line such as "UNSUPPORTED: system-windows" keeps its test from counting on the
/// builder. Empty where too little is known of the builder, or the line cannot be read.
std::optional<bool> disablesOn(const SweptBuilder &builder, std::string_view mark,
                               const Rules &rules);

} // namespace culprit
