#include "build/Recipe.h"

#include "culprit/support/Error.h"
#include "model/CMakeSettings.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

constexpr std::string_view backendsSetting = "LLVM_TARGETS_TO_BUILD";
/// The revision in the version string would recompile and relink at every commit.
constexpr auto noRevision = "-DLLVM_APPEND_VC_REV=OFF";

std::optional<fs::path> findVersioned(const std::string &name) {
  constexpr int newest = 30;
  constexpr int oldest = 11;
  auto found = findProgram(name);
  for (int version = newest; !found && version >= oldest; --version)
    found = findProgram(fmt::format("{}-{}", name, version));
  return found;
}

bool linkerWorks(const Strings &settings, const std::string &linker) {
  std::string compiler =
      settingOf(settings, "CMAKE_CXX_COMPILER").value_or(environmentValue("CXX"));
  if (compiler.empty())
    compiler = "c++";
  return (fs::exists(compiler) || findProgram(compiler)) &&
         run({.arguments = {compiler, "-fuse-ld=" + linker, "-Wl,--version"}}).succeeded();
}

std::string linkerSetting(const Recipe &recipe, const std::string &linker) {
  return recipe.llvmProject ? "-DLLVM_USE_LINKER=" + linker
                            : "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=" + linker;
}

bool userChoseLinker(const BuildOptions &options) {
  return contains(join(options.cmakeArguments, " "), "LINKER") ||
         settingOf(options.cmakeArguments, "LLVM_ENABLE_LLD") ||
         !environmentValue("LDFLAGS").empty();
}

/// False where that family is not installed.
bool chooseCompiler(Recipe &recipe, bool clang) {
  const auto c = findVersioned(clang ? "clang" : "gcc");
  const auto cxx = findVersioned(clang ? "clang++" : "g++");
  if (c && cxx)
    append(recipe.settings, {"-DCMAKE_C_COMPILER=" + c->filename().string(),
                             "-DCMAKE_CXX_COMPILER=" + cxx->filename().string()});
  return c && cxx;
}

/// The Clang that builds a second stage, or the runtimes.
std::shared_ptr<const Recipe> firstStageOf(const Recipe &second, const BotConfiguration &bot,
                                           const std::vector<Needs> &tests, bool ofRuntimes,
                                           const Rules &rules) {
  Recipe first = {second.options, true, "llvm"};
  first.options.targets.clear();
  first.settings = {"-DCMAKE_BUILD_TYPE=Release"};
  append(first.settings, ofRuntimes && !bot.secondStage ? bot.kept : bot.firstStage);
  Strings projects = {"clang"};
  if (bot.linker == "lld" || settingOf(first.settings, "CLANG_DEFAULT_LINKER") == "lld")
    projects.emplace_back("lld");
  for (const Needs &check : tests) {
    const Project *project = ofRuntimes ? rules.projectOf(check.path) : nullptr;
    if (project != nullptr && isIn("flang", project->needs))
      append(projects, {"flang", "mlir"});
    for (const std::string &tool : project != nullptr ? project->runs : Strings())
      addOnce(first.options.targets, tool);
  }
  append(first.settings,
         {"-DLLVM_ENABLE_PROJECTS=" + join(projects, ";"), "-DLLVM_ENABLE_RUNTIMES="});
  // What it compiles has to run here.
  std::erase_if(first.settings,
                [](auto &setting) { return contains(setting, "DEFAULT_TARGET_TRIPLE"); });
  if (const Backend *here = backendOfThisMachine(rules);
      here != nullptr && buildsBackend(first.settings, here->name) == false)
    first.settings.push_back(extendedSetting(first.settings, backendsSetting, here->name));
  first.settings = withoutOverridden(first.settings);
  return std::make_shared<Recipe>(std::move(first));
}

/// A build failure may show with only one family of compiler or linker.
void matchToolchain(Recipe &recipe, const BotConfiguration &bot) {
  const bool clang = bot.compiler == "clang";
  if ((clang || bot.compiler == "gcc") &&
      !settingOf(recipe.options.cmakeArguments, "CMAKE_CXX_COMPILER") &&
      !chooseCompiler(recipe, clang))
    recipe.notices.push_back(
        fmt::format("The bot compiles with {}, which is not installed here.", bot.compiler));
  if (bot.linker.empty() || userChoseLinker(recipe.options))
    return;
  if (linkerWorks(recipe.settings, bot.linker))
    recipe.settings.push_back(linkerSetting(recipe, bot.linker));
  else
    recipe.notices.push_back(
        fmt::format("The bot links with {}, which is not installed here.", bot.linker));
}

void addAccelerators(Recipe &recipe, bool onlyTests) {
  if (recipe.llvmProject) {
    recipe.accelerators.emplace_back(noRevision);
    if (!settingOf(recipe.settings, "LLVM_ENABLE_SPHINX"))
      recipe.accelerators.emplace_back("-DLLVM_INCLUDE_DOCS=OFF");
    if (onlyTests)
      append(recipe.accelerators, {"-DLLVM_INCLUDE_BENCHMARKS=OFF", "-DLLVM_INCLUDE_EXAMPLES=OFF"});
    else // Without this, an object of lld's waits for most of LLVM to be compiled.
      recipe.accelerators.emplace_back("-DCMAKE_OPTIMIZE_DEPENDENCIES=ON");
  }
  for (const char *cache : {"ccache", "sccache"}) {
    if (findProgram(cache)) {
      for (const char *language : {"C", "CXX"})
        recipe.accelerators.push_back(
            fmt::format("-DCMAKE_{}_COMPILER_LAUNCHER={}", language, cache));
      break;
    }
  }
  // These two forgive a wrong order of libraries, which would hide a link failure.
  for (const char *linker : {"mold", "lld"}) {
    if (onlyTests && recipe.hasWholeGraph() && !userChoseLinker(recipe.options) &&
        linkerWorks(recipe.settings, linker)) {
      recipe.accelerators.push_back(linkerSetting(recipe, linker));
      break;
    }
  }
}

constexpr std::array flagSettings = {"CMAKE_C_FLAGS", "CMAKE_CXX_FLAGS"};

/// Takes them out of the settings.
Strings takeProcessorFlags(Strings &settings) {
  Strings taken;
  for (std::string &setting : settings) {
    const auto [name, value] = parseSetting(setting).value_or(std::pair("", ""));
    if (!isIn(name, flagSettings))
      continue;
    Strings others;
    for (const std::string &flag : split(value, " "))
      addOnce(flag.starts_with("-m") ? taken : others, flag);
    setting = fmt::format("-D{}={}", name, join(others, " "));
  }
  return taken;
}

Strings variantTestsOf(const std::vector<Failure> &failures) {
  static const Regex variant(R"(^[^:]*-[^:]* :: )");
  Strings tests;
  for (const Failure &failure : failures)
    if (variant.matches(failure.test) && !contains(failure.test, "Unit :: "))
      tests.push_back(failure.test);
  return tests;
}

} // namespace

std::string Recipe::suiteNameOf(const std::string &test) const {
  constexpr std::string_view separator = " :: ";
  for (const std::string &name : variantTests)
    if (const size_t end = name.find(separator);
        test.ends_with("/" + name.substr(end + separator.size())))
      return name.substr(0, end);
  return "";
}

void Recipe::chooseTimeout(const std::vector<Failure> &failures) {
  static const Regex limit(R"((?:timeout of|timed out:?(?: after)?) (\d+) sec)");
  for (const Failure &failure : failures)
    if (failure.kind == FailureKind::Timeout)
      botsTimeout = std::max(botsTimeout, limit.search(failure.message).number(1));
  const bool onlyHangs =
      std::ranges::count(failures, FailureKind::Timeout, &Failure::kind) == std::ssize(failures);
  double &timeout = options.testTimeout;
  if (timeout <= 0)
    timeout =
        std::max<double>(botsTimeout + 1, onlyHangs && botsTimeout > 0 ? 0 : usualTestTimeout);
}

Strings Recipe::arguments() const {
  Strings all = accelerators;
  std::ranges::copy_if(settings, std::back_inserter(all),
                       [&](const std::string &setting) { return !isIn(setting, fromCacheFiles); });
  if (host != nullptr) {
    std::erase_if(all, [](const std::string &setting) { return contains(setting, "LINKER"); });
    append(all, crossSettings(*host));
  }
  return withoutOverridden(all);
}

std::string Recipe::identity() const {
  Strings parts = arguments();
  parts.push_back(sourceDirectory);
  for (const char *variable : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS"})
    parts.push_back(environmentValue(variable));
  append(parts, cacheFiles);
  if (firstStage)
    parts.push_back(firstStage->identity());
  if (userBuild)
    append(parts, {userBuild->build, digest(userBuild->cache)});
  return digest(parts);
}

void Recipe::chooseProcessor() {
  if (processorFlags.empty())
    return;
  Strings command = {host != nullptr ? host->triple + "-g++"
                                     : settingOf(settings, "CMAKE_CXX_COMPILER").value_or("c++"),
                     "-fsyntax-only", "-xc++", "/dev/null"};
  append(command, processorFlags);
  const bool accepted = findProgram(command[0]) && run({.arguments = command}).succeeded();
  for (const char *name : flagSettings) {
    Strings flags = split(settingOf(settings, name).value_or(""), " ");
    std::erase_if(flags, [&](const std::string &flag) { return isIn(flag, processorFlags); });
    append(flags, accepted ? processorFlags : Strings());
    settings.push_back(fmt::format("-D{}={}", name, join(flags, " ")));
  }
  settings = withoutOverridden(settings);
}

void Recipe::buildAllBackends() {
  std::erase_if(settings,
                [](const std::string &setting) { return contains(setting, backendsSetting); });
  guessesBackends = false;
}

Recipe plainRecipe(const BuildOptions &options, const BotConfiguration &given,
                   const std::vector<Failure> &failures, const std::vector<Needs> &tests,
                   const Tree *tree, const Rules &rules) {
  Recipe recipe = {options, tree == nullptr || tree->isLlvmProject(),
                   normalPath(options.sourceDirectory)};
  BotConfiguration bot = given;
  if (tree != nullptr)
    readCacheFiles(*tree, rules, bot, recipe);
  takeProcessorFlags(bot.firstStage);
  recipe.processorFlags = takeProcessorFlags(bot.kept);
  recipe.settings = bot.kept;
  if (recipe.llvmProject && options.sourceDirectory.empty()) {
    const bool ofRuntimes = areOfRuntimes(tests, tree, rules);
    recipe.sourceDirectory = ofRuntimes ? "runtimes" : "llvm";
    if (ofRuntimes ? !bot.onlyRuntimes : bot.secondStage)
      recipe.firstStage = firstStageOf(recipe, bot, tests, ofRuntimes, rules);
    // They are for the build of LLVM, which hands only settings on to that of the runtimes.
    if (ofRuntimes && !bot.onlyRuntimes) {
      recipe.cacheFiles.clear();
      recipe.fromCacheFiles.clear();
    }
  }
  if (recipe.llvmProject)
    recipe.settings = recipe.sourceDirectory == "runtimes"
                          ? runtimeSettings(tests, bot, tree, rules)
                          : llvmSettings(tests, bot, tree, rules);
  for (const Failure &failure : failures) {
    static const Regex missing(
        R"(^'?([\w./+-]+\.(?:inc|h|def|gen))(?:' file not found|: No such file))");
    if (const Match match = missing.search(failure.message);
        match && failure.kind == FailureKind::Compile)
      recipe.missingFile = match[1];
    if (contains(failure.target, "CMakeFiles/docs-"))
      recipe.settings.emplace_back("-DLLVM_ENABLE_SPHINX=ON");
  }
  return recipe;
}

Recipe withoutFirstStage(Recipe recipe) {
  recipe.firstStage.reset();
  // Most runtimes are written for Clang.
  if (recipe.sourceDirectory == "runtimes" && !settingOf(recipe.settings, "CMAKE_CXX_COMPILER") &&
      environmentValue("CXX").empty())
    chooseCompiler(recipe, /*clang=*/true);
  return recipe;
}

Recipe makeRecipe(const BuildOptions &options, const BotConfiguration &bot,
                  const std::vector<Failure> &failures, const std::vector<Needs> &checks,
                  const Tree &tree, const Rules &rules) {
  Recipe recipe = plainRecipe(options, bot, failures, checks, &tree, rules);
  if (!tree.has(joinPath(recipe.sourceDirectory, "CMakeLists.txt")) && options.prebuilt.empty())
    throw Error(fmt::format("{} has no {}; name the folder of the top CMakeLists.txt with "
                            "--source-dir",
                            tree.repository.root().string(),
                            joinPath(recipe.sourceDirectory, "CMakeLists.txt")));
  const bool onlyTests = std::ranges::all_of(checks, &Needs::runsTools);
  recipe.guessesBackends = !bot.known && settingOf(recipe.settings, backendsSetting) &&
                           !settingOf(options.cmakeArguments, backendsSetting);
  if (!onlyTests)
    matchToolchain(recipe, bot);
  append(recipe.settings, options.cmakeArguments);
  recipe.settings = withoutOverridden(recipe.settings);
  addAccelerators(recipe, onlyTests);
  if (recipe.firstStage) {
    Recipe first = *recipe.firstStage;
    addAccelerators(first, /*onlyTests=*/true);
    recipe.firstStage = std::make_shared<Recipe>(std::move(first));
  } else {
    recipe = withoutFirstStage(recipe);
  }
  if (!options.host.empty())
    recipe.host = &requireHost(options.host, rules);
  recipe.chooseProcessor();
  recipe.chooseTimeout(failures);
  recipe.variantTests = variantTestsOf(failures);
  return recipe;
}

void Recipe::takeSettingsOf(UserBuild user) {
  // Those that culprit itself looks at, and that a report shows.
  static const Regex telling(
      R"(^-D(CMAKE_BUILD_TYPE|CMAKE_CXX_COMPILER|BUILD_SHARED_LIBS|LLVM_\w*TARGETS_TO_BUILD|)"
      R"(LLVM_ENABLE_(?:PROJECTS|RUNTIMES|ASSERTIONS)):\w+=([^<]+)$)");
  settings.clear();
  for (const std::string &entry : user.cache)
    if (const Match match = telling.search(entry))
      settings.push_back(fmt::format("-D{}={}", match[1], match[2]));
  append(settings, options.cmakeArguments);
  settings = withoutOverridden(settings);
  userBuild = std::make_shared<UserBuild>(std::move(user));
}

Recipe recipeOf(UserBuild user, const BuildOptions &options, const std::vector<Failure> &failures,
                const Tree &tree) {
  Recipe recipe = {options, tree.isLlvmProject(), user.sourceDirectory};
  if (recipe.llvmProject)
    recipe.accelerators = {noRevision};
  recipe.chooseTimeout(failures);
  recipe.variantTests = variantTestsOf(failures);
  recipe.kind = Recipe::Kind::Users;
  recipe.description = "the settings of " + user.build.string();
  recipe.takeSettingsOf(std::move(user));
  return recipe;
}

bool cannotShow(const Recipe &recipe, const Failure &failure, const BotConfiguration &bot) {
  static const Regex asks(R"((?i:sanitizer?(?::\w+)?=\S*memory|msan)|(?:^| )-C|TOOLCHAIN_FILE)");
  const BuildOptions &options = recipe.options;
  // The runtimes' tests turn it on themselves, and nothing says what the user's commands bring.
  if (!isIn(memorySanitizer, bot.unmatched) ||
      !failure.message.starts_with("MemorySanitizer: use-of-uninitialized-value") ||
      recipe.sourceDirectory == "runtimes" || !options.setup.empty() || !options.prebuilt.empty())
    return false;
  Strings settings = recipe.settings;
  append(settings, {environmentValue("CXX"), environmentValue("CXXFLAGS")});
  for (const std::string &entry : recipe.userBuild ? recipe.userBuild->cache : Strings())
    if (entry.starts_with("-DLLVM_USE_SANITIZER:") || entry.starts_with("-DCMAKE_CXX_FLAGS") ||
        entry.starts_with("-DCMAKE_TOOLCHAIN_FILE:"))
      settings.push_back(entry);
  return !asks.matches(join(settings, " "));
}

} // namespace culprit
