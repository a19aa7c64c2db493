#include "triage/Reproduce.h"

#include "build/FirstStage.h"
#include "build/Targets.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// No build is there to ask, so a target is a tool that the tree has, or one named like LLVM's.
Strings targetsOfTest(const LitTest &test, const Tree *tree, const Rules &rules) {
  static const Regex likely(
      R"(^(?:opt|llc|lli|lld|not|count|FileCheck|split-file|yaml2obj|obj2yaml|)"
      R"(dsymutil|bugpoint|bbc|tco|(?:llvm|clang|mlir|flang|fir|lldb)[\w-]*)$)");
  const Suite *suite = rules.suiteOf(test.path);
  const auto exists = [&](const std::string &name) {
    // A tree that is not all of LLVM may lack a helper that lit's configuration does without.
    if (name == "llvm-config" && tree != nullptr)
      return tree->has("llvm/tools/llvm-config");
    return likely.matches(name) || (suite != nullptr && !name.empty() &&
                                    (name == suite->everything || isIn(name, suite->tools)));
  };
  // The log shows only the RUN lines up to the one that failed.
  return targetsFor(test.text.empty() ? LitTest{test.path} : LitTest::parse(test.path, test.text),
                    rules, exists, /*everything=*/test.text.empty());
}

/// Ninja's name for it, or "" for what another build system or a version number named.
std::string buildTargetOf(const Check &check) {
  static const Regex linked(
      R"(^(?:bin/([^/]+?)(?:-\d+)?|lib/lib([^/.]+)\.(?:a|so[\w.]*|dylib))$|CMakeFiles/([^/]+)$)");
  if (const Match match = linked.search(check.target))
    return std::string(match.firstGroup());
  return contains(check.target, "CMakeFiles/") || check.target.ends_with(".inc") ||
                 check.target.ends_with("Tests") || contains(check.target, ".__build__")
             ? check.target
             : "";
}

std::string configureCommand(const Recipe &recipe, const std::string &build,
                             const std::string &more) {
  Strings words = {"cmake", "-G", "Ninja", "-S", recipe.sourceDirectory, "-B", build};
  append(words, recipe.arguments());
  for (const std::string &file : recipe.cacheFiles)
    append(words, {"-C", file});
  return shellJoin(words) + more;
}

std::string ninjaCommand(const std::string &build, const Strings &targets) {
  return fmt::format("ninja -C {} {}", build, shellJoin(targets));
}

/// Empty where what is known would only make a guess.
std::optional<Strings> stepsAfterConfiguring(const Check &check, const LitTest &test,
                                             const std::string &build, const Tree *tree,
                                             const Rules &rules) {
  const Suite *suite = rules.suiteOf(check.path);
  if (check.kind == Check::Kind::Configure)
    return Strings();
  if (check.kind == Check::Kind::Build) {
    const std::string target = buildTargetOf(check);
    return target.empty() ? std::nullopt : std::optional(Strings{ninjaCommand(build, {target})});
  }
  if (suite == nullptr)
    return std::nullopt;
  const std::string inBuild =
      build + "/" + suite->build + check.path.substr(suite->directory.size());
  if (check.kind == Check::Kind::UnitTest)
    return Strings{ninjaCommand(build, {check.target}),
                   shellJoin({joinPath(inBuild, check.target), "--gtest_filter=" + check.filter})};
  const Project *project = rules.projectOf(check.path);
  const bool ofRuntime = project != nullptr && project->builtBy == "runtimes";
  // Such a suite has a folder in the build for each architecture, which only the build can name.
  if (ofRuntime && suite->build.empty())
    return Strings{fmt::format(
        "LIT_FILTER={} {}", shellJoin({Regex::quote(baseName(check.path))}),
        ninjaCommand(build, {"check-" + (project->name == "compiler-rt" ? suite->everything
                                                                        : project->name)}))};
  LitTest named = test;
  named.path = check.path;
  return Strings{ninjaCommand(build, targetsOfTest(named, tree, rules)),
                 shellJoin({build + "/bin/llvm-lit", "-v", ofRuntime ? inBuild : check.path})};
}

} // namespace

std::string reproductionCommand(const Failure &failure, const LitTest &test,
                                const BotConfiguration &bot, const Tree *tree, const Rules &rules) {
  auto check = checkFor(failure, tree, rules);
  if (!check)
    return "";
  if (tree != nullptr && !tree->isLlvmProject())
    return check->runsTest()
               ? shellJoin({"culprit", "probe", "--test",
                            check->kind == Check::Kind::LitTest ? check->path : failure.test})
               : "";
  // Whether a program links, and whether CMake is content, depend on settings above all.
  const bool needsSettings =
      failure.kind == FailureKind::Link || failure.kind == FailureKind::Configure;
  if ((needsSettings && !bot.known && bot.kept.empty()) || contains(failure.file, "BUILD.bazel") ||
      (tree == nullptr && !bot.cacheFiles.empty()))
    return "";
  if (check->kind == Check::Kind::Configure)
    check->path = failure.file;
  const Recipe recipe = plainRecipe({}, bot, {failure}, {{*check, test}}, tree, rules);
  // A folder of its own, so that pasting this reconfigures no build of the user's.
  const std::string build =
      "build-repro-" +
      digest({configureCommand(recipe, "", ""),
              recipe.firstStage ? configureCommand(*recipe.firstStage, "", "") : ""})
          .substr(0, 6);
  const auto last = stepsAfterConfiguring(*check, test, build, tree, rules);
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
             ninjaCommand(build + "-stage1", targets)};
    compiler = " " + join(settingsForStageAfter("\"$PWD\"/" + build + "-stage1", recipe), " ");
  } else if (recipe.sourceDirectory == "runtimes") {
    compiler = " -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++";
  }
  steps.push_back(configureCommand(recipe, build, compiler));
  append(steps, *last);
  return join(steps, " && ");
}

} // namespace culprit
