#pragma once

#include "build/LlvmSettings.h"
#include "build/Recipe.h"
#include "git/CommitRange.h"

namespace culprit {

/// The least of `full` that may still show the tests' failures; `full` itself where that is all.
Recipe leanRecipe(Recipe full, const std::vector<Needs> &tests, const Tree &badEnd,
                  const CommitRange &range, const Rules &rules);

} // namespace culprit
