#pragma once

#include "build/LlvmSettings.h"
#include "build/UserBuild.h"
#include "git/CommitRange.h"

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
  /// The triple to cross-build for.
  std::string host;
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
    UsersChoices,
    /// The full one without the settings that this machine may not be able to follow.
    Core,
    // The rest are the full one, made more like the bot in one way.
    ReadOnlySource,
    BotsFolders,
    BotsHost,
    ReverseIteration
  };
  Kind kind = Kind::Full;
  /// For people; it follows "built with".
  std::string description = "the full configuration";
  /// Its cache comes before `arguments()`.
  std::shared_ptr<const UserBuild> userBuild;

  /// Files of the tree for cmake's -C, and those of `settings` that only say what they set.
  Strings cacheFiles;
  Strings fromCacheFiles;
  /// Builds the Clang that compiles this one.
  std::shared_ptr<const Recipe> firstStage;
  /// The tools are cross-built for it. Null for this machine.
  const Host *host = nullptr;
  /// The bot's flags that choose a processor, such as -mcpu. Only some compilers take them.
  Strings processorFlags;
  /// A generated file that is removed before each build, as a fresh folder would lack it.
  std::string missingFile;
  /// The seconds after which the bot gave up on the test, or 0.
  int botsTimeout = 0;
  /// lit's names for the log's tests whose suite may be one of several variants.
  Strings variantTests;
  /// For BotsFolders: what the paths of the checkout and the build are to have in them.
  std::string folder;

  /// Whether a compiler's list of headers covers all the source that reaches the test.
  bool hasWholeGraph() const { return !firstStage && sourceDirectory != "runtimes"; }
  Strings arguments() const;
  /// Equal for recipes that can share a build directory.
  std::string identity() const;
  /// What the log calls the suite of the test at this path, if that is among `variantTests`.
  std::string suiteNameOf(const std::string &test) const;
  /// Starts from this build's cache, and has no other settings but those of `options`.
  void takeSettingsOf(UserBuild user);
  /// Builds the tree's default back ends instead of the guessed ones.
  void buildAllBackends();
  /// Has `processorFlags` in the settings only if the compiler for the host takes them.
  void chooseProcessor();
  /// Unless the user has set a limit for the test, takes one that is no shorter than the bot's.
  void chooseTimeout(const std::vector<Failure> &failures);
};

/// What to configure and how, with nothing that only makes it faster here. Without a `tree`, it is
/// for llvm-project.
Recipe plainRecipe(const BuildOptions &options, const BotConfiguration &bot,
                   const std::vector<Failure> &failures, const std::vector<Needs> &tests,
                   const Tree *tree, const Rules &rules);

/// The same source with this machine's compiler in the place of the first stage's.
Recipe withoutFirstStage(Recipe recipe);

/// `tree` is the bad end. `failures` and `checks` correspond.
Recipe makeRecipe(const BuildOptions &options, const BotConfiguration &bot,
                  const std::vector<Failure> &failures, const std::vector<Needs> &checks,
                  const Tree &tree, const Rules &rules);

/// Configures as the user's build is, so that its objects can be used.
Recipe recipeOf(UserBuild user, const BuildOptions &options, const std::vector<Failure> &failures,
                const Tree &tree);

/// Whether only MemorySanitizer can report the failure, and the recipe is sure to lack it.
bool cannotShow(const Recipe &recipe, const Failure &failure, const BotConfiguration &bot);

/// Gives the recipe those of the bot's cache files that the tree has, and puts what they plainly
/// set among the bot's settings, so that culprit knows what gets built.
void readCacheFiles(const Tree &tree, const Rules &rules, BotConfiguration &bot, Recipe &recipe);

/// The least of `full` that may still show the tests' failures; `full` itself where that is all.
Recipe leanRecipe(Recipe full, const std::vector<Needs> &tests, const Tree &badEnd,
                  const CommitRange &range, const Rules &rules);

/// The Debian packages that building for the host and running its code still take, or "".
std::string packagesLackingFor(const Host &host);
/// Throws Error for a triple that no rule has, or whose compiler or emulator is missing.
const Host &requireHost(const std::string &triple, const Rules &rules);

Strings crossSettings(const Host &host);

/// Puts a script in the place of each of the build's programs, which runs it under qemu-user.
void runUnderEmulator(const Host &host, const fs::path &build,
                      const std::map<std::string, std::string> &programs);

} // namespace culprit
