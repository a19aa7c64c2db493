#pragma once

#include "build/LlvmSettings.h"
#include "build/UserBuild.h"
#include "culprit/model/Origin.h"

namespace culprit {

constexpr double usualTestTimeout = 600;

/// What the user says about building.
struct BuildOptions {
  Strings cmakeArguments;
  /// The folder with the top CMakeLists.txt, where that is neither llvm/ nor the root.
  std::string sourceDirectory;
  /// Built instead of the tools that the RUN lines name.
  Strings targets;
  std::string setup;
  std::string prebuilt;
  std::string lit;
  int jobs = 0;
  double buildTimeout = 6 * 3600;
  /// 0 leaves the choice to culprit.
  double testTimeout = 0;
  bool fullCheckout = false;
};

/// How every state of one bisection is built.
struct Recipe {
  BuildOptions options;
  bool llvmProject = false;
  /// Relative to the checkout.
  std::string sourceDirectory;
  /// The settings that decide behaviour: culprit's defaults, the bot's, then the user's.
  Strings settings;
  /// Those that only make it faster.
  Strings accelerators;
  /// The list of back ends is neither the bot's nor the user's.
  bool guessesBackends = false;
  Strings notices;

  enum class Kind : std::uint8_t {
    /// All of the bot's configuration that is known.
    Full,
    Lean,
    /// The whole cache of the user's build, and only what the user chose in it.
    Users,
    UsersChoices
  };
  Kind kind = Kind::Full;
  /// For people; it follows "built with".
  std::string description = "the full configuration";
  /// Its cache comes before `arguments()`.
  std::shared_ptr<const UserBuild> userBuild;

  Strings arguments() const;
  /// Equal for recipes that can share a build directory.
  std::string identity() const;
  /// Builds the tree's default back ends instead of the guessed ones.
  void buildAllBackends();
};

/// `tree` is the bad end. `failures` and `checks` correspond.
Recipe makeRecipe(const BuildOptions &options, const BotConfiguration &bot,
                  const std::vector<Failure> &failures, const std::vector<Check> &checks,
                  const Tree &tree, const Rules &rules,
                  const std::optional<std::string> &pinned = std::nullopt);

/// Configures as the user's build is, so that its objects can be used.
Recipe recipeOf(UserBuild user, const BuildOptions &options, const std::vector<Failure> &failures,
                const Tree &tree);

std::vector<CheckedTest> checkedTests(const std::vector<Check> &checks, const Tree &tree,
                                      const std::optional<std::string> &pinned);

} // namespace culprit
