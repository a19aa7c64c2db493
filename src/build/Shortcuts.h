#pragma once

#include "build/Recipe.h"

namespace culprit {

/// A sparse checkout, few tools and few back ends save time, but must never decide a verdict. Where
/// `symptom`, from the bad end of a build with `recipe`, may come from one of them, this turns it
/// off in `options` and returns a line for the user. Otherwise it returns "".
std::string dropShortcut(const Recipe &recipe, std::string_view symptom, BuildOptions &options);

} // namespace culprit
