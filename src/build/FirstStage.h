#pragma once

#include "build/Builder.h"

namespace culprit {

struct FirstStage {
  /// Passed, or else Untestable.
  RunResult result;
  /// The recipe of the stage that follows, with the new Clang as its compiler.
  Recipe next;
};

/// The settings that make a build use the Clang in the build folder `first`.
Strings settingsForStageAfter(const fs::path &first, const Recipe &next);
/// What the stage that follows may need of the first.
Strings targetsOfFirstStage(const Recipe &next);

/// Builds the recipe's first stage beside the site's build folder. Ninja does not know that
/// objects depend on their compiler, so that folder is emptied whenever Clang has changed.
FirstStage buildFirstStage(const BuildSite &site, const Recipe &recipe, const Rules &rules,
                           const Tree &checkout, const std::string &base);

} // namespace culprit
