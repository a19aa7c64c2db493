#pragma once

#include "build/Ninja.h"
#include "build/Recipe.h"
#include "model/RunResult.h"

namespace culprit {

/// Drives CMake and Ninja for whatever is checked out. Throws MachineTrouble where the host or
/// --setup, and not the commit, fails a step.
class Builder {
public:
  Builder(const BuildSite &site, const Recipe &recipe, const Rules &rules)
      : site(site), recipe(recipe), rules(rules) {}

  /// Runs --setup, which is told of `commit`.
  void setUp(const std::string &commit) const;
  /// Runs --setup, then brings the configuration up to date with `commit`, which is checked out.
  /// `base` is the commit of the history that it was made from.
  RunResult configure(const Repository &repository, const std::string &commit,
                      const std::string &base);
  RunResult build(const Strings &wanted, bool keepGoing);

  /// Known once it is configured.
  const NinjaTargets &targets() const { return known; }
  /// Whether any command of the build really ran.
  bool didWork() const { return worked; }

private:
  RunResult step(Strings arguments, RunResult::Obstacle stage);
  RunResult runCMake(const Strings &settings);
  RunResult runNinja(const Strings &targets, bool keepGoing);
  /// The user's folder keeps its cache, and takes only the settings that are given now.
  RunResult configureBorrowed();

  const BuildSite &site;
  const Recipe &recipe;
  const Rules &rules;
  NinjaTargets known;
  bool worked = false;
  /// The checkout may have a header that the user's commit lacks.
  bool addsHeader = true;
};

/// Throws Error, naming the package, where cmake or ninja is missing.
void requireBuildTools();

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
