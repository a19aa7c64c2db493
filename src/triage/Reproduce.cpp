#include "triage/Analysis.h"

#include "build/Builder.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

std::string configureCommand(const Recipe &recipe, const std::string &build,
                             const std::string &more) {
  Strings words = {"cmake", "-G", "Ninja", "-S", recipe.sourceDirectory, "-B", build};
  append(words, recipe.arguments());
  for (const std::string &file : recipe.cacheFiles)
    append(words, {"-C", file});
  return shellJoin(words) + more;
}

} // namespace

std::string reproductionCommand(const Failure &failure, const LitTest &test,
                                const BotConfiguration &bot, const Tree *tree, const Rules &rules) {
  auto check = checkFor(failure, tree, rules);
  if (!check || check->kind->commands == nullptr)
    return "";
  if (tree != nullptr && !tree->isLlvmProject())
    return check->runsTest() ? shellJoin({"culprit", "probe", "--test",
                                          check->hasTestFile() ? check->path : failure.test})
                             : "";
  // Whether a program links, and whether CMake is content, depend on settings above all.
  const bool needsSettings =
      failure.kind == FailureKind::Link || failure.kind == FailureKind::Configure;
  if ((needsSettings && !bot.known && bot.kept.empty()) || contains(failure.file, "BUILD.bazel") ||
      (tree == nullptr && !bot.cacheFiles.empty()))
    return "";
  if (failure.kind == FailureKind::Configure)
    check->path = failure.file;
  LitTest named = test;
  named.path = check->path;
  const Recipe recipe = plainRecipe(
      {}, bot, {failure}, {check->needs([&](auto &) { return named; }, rules)}, tree, rules);
  if (cannotShow(recipe, failure, bot))
    return "";
  // A folder of its own, so that pasting this reconfigures no build of the user's.
  const std::string build =
      "build-repro-" +
      digest({configureCommand(recipe, "", ""),
              recipe.firstStage ? configureCommand(*recipe.firstStage, "", "") : ""})
          .substr(0, 6);
  const auto last = check->kind->commands(*check, named, build, tree, rules);
  if (!last)
    return "";
  Strings steps;
  std::string compiler;
  if (recipe.firstStage) {
    Strings targets = targetsOfFirstStage(recipe);
    std::erase_if(targets, [&](const std::string &name) {
      return tree != nullptr && name.starts_with("llvm-") && !tree->has("llvm/tools/" + name);
    });
    steps = {configureCommand(*recipe.firstStage, build + "-stage1", ""),
             fmt::format("ninja -C {}-stage1 {}", build, shellJoin(targets))};
    compiler = " " + join(settingsForStageAfter("\"$PWD\"/" + build + "-stage1", recipe), " ");
  } else if (recipe.sourceDirectory == "runtimes") {
    compiler = " -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++";
  }
  steps.push_back(configureCommand(recipe, build, compiler));
  append(steps, *last);
  return join(steps, " && ");
}

} // namespace culprit
