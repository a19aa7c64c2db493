#include "build/LlvmSettings.h"

#include "model/CMakeSettings.h"

#include <llvm/TargetParser/Host.h>

namespace culprit {
namespace {

/// Empty means the tree's own default.
Strings backendsFor(const std::vector<Needs> &checks, const Tree *tree) {
  Strings names;
  for (const Needs &checked : checks) {
    const auto &backends = checked.backends;
    if (backends.empty())
      return {};
    for (const Backend *backend : backends) {
      if (tree != nullptr && !tree->has("llvm/lib/Target/" + backend->name))
        return {};
      addOnce(names, backend->name);
    }
  }
  std::ranges::sort(names);
  return names;
}

/// Those of `backends` that LLVM builds only where they are also named as experimental.
Strings experimentalAmong(Strings backends, const Tree *tree, const Rules &rules) {
  static const Regex usual(R"(set\(LLVM_ALL_TARGETS\s([^)]*)\))");
  const std::string text = tree != nullptr ? tree->read("llvm/CMakeLists.txt").value_or("") : "";
  const Strings names = split(usual.search(text)[1], " \t\r\n");
  std::erase_if(backends, [&](const std::string &name) {
    return tree == nullptr ? !rules.backendNamed(name)->experimental
                           : names.empty() || isIn(name, names);
  });
  return backends;
}

/// The rule for a top folder, corrected by how the tree itself lets that be enabled. Empty for a
/// folder that neither knows.
std::optional<Project> projectIn(const Tree *tree, const Rules &rules, const std::string &name) {
  static const Regex list(
      R"(set\(LLVM_(?:ALL|EXTRA|SUPPORTED|DEFAULT)_(PROJECTS|RUNTIMES)\s([^)]*)\))");
  const Project *listed = rules.projectNamed(name);
  if (listed != nullptr && listed->builtBy == "always")
    return *listed;
  const std::string text = tree != nullptr ? tree->read("llvm/CMakeLists.txt").value_or("") : "";
  std::map<std::string, Strings> offered;
  for (const Match &match : list.searchAll(text))
    append(offered[toLower(match[1])], split(match[2], "\"; \t\r\n"));
  const bool hasBothLists = offered.size() == 2;
  const bool isRuntime = isIn(name, offered["runtimes"]);
  const bool isProject = isIn(name, offered["projects"]);
  if (listed == nullptr && !isRuntime && !isProject)
    return std::nullopt;
  Project project = listed != nullptr ? *listed : Project{.name = name};
  if (listed == nullptr || (hasBothLists && isRuntime != isProject))
    project.builtBy = isRuntime ? "runtimes" : "projects";
  return project;
}

/// Empty for a check of anything else. Outputs in a build of the runtimes start with their name.
std::optional<Project> runtimeOf(const Needs &check, const Tree *tree, const Rules &rules) {
  for (const std::string &path : {check.output, check.path})
    if (auto project = projectIn(tree, rules, path.substr(0, path.find('/'))))
      return project->builtBy == "runtimes" &&
                     (check.output.empty() || path == check.output || check.runsTools ||
                      !contains(check.output, "CMakeFiles/"))
                 ? project
                 : std::nullopt;
  return std::nullopt;
}

/// Those that the test's suite needs, and those that it requires by a feature such as
/// `openmp_runtime`.
Strings runtimesBehind(const LitTest &test, const Rules &rules) {
  const Suite *suite = rules.suiteOf(test.path);
  Strings names = suite != nullptr ? suite->runtimes : Strings();
  for (const std::string &feature : split(test.requirements, " ,&|()"))
    if (std::string_view name = feature; consumeSuffix(name, "_runtime"))
      addOnce(names, name);
  return names;
}

/// What LLVM's build hands to that of a runtime which is built for one device at a time.
Strings deviceSettings(const Project &runtime, const Needs &check, const BotConfiguration &bot,
                       const Tree *tree, const Rules &rules) {
  static const Regex enabledFor(R"(^-DRUNTIMES_([\w-]+)_LLVM_ENABLE_RUNTIMES(?::\w+)?=(.*))");
  // Earlier trees build it for every device at once.
  if (runtime.triple.empty() || bot.onlyRuntimes ||
      (tree != nullptr && !contains(tree->read(runtime.name + "/CMakeLists.txt").value_or(""),
                                    "LLVM_DEFAULT_TARGET_TRIPLE")))
    return {};
  Strings triples;
  for (const std::string &setting : bot.kept)
    if (const Match match = enabledFor.search(setting); isIn(runtime.name, split(match[2], ";")))
      triples.push_back(match.str(1));
  std::ranges::stable_partition(
      triples, [&](const std::string &one) { return isIn(rules.backendFor(one), check.backends); });
  triples.push_back(runtime.triple);
  Strings settings = {"-DLLVM_DEFAULT_TARGET_TRIPLE=" + triples[0],
                      "-DLLVM_RUNTIMES_TARGET=" + triples[0]};
  for (const std::string language : {"C", "CXX", "ASM"})
    append(settings, {"-DCMAKE_" + language + "_COMPILER_TARGET=" + triples[0],
                      "-DCMAKE_" + language + "_COMPILER_WORKS=ON"});
  return settings;
}

/// The project that builds `target`, which need not be the one whose header has the error.
std::string projectBuilding(const std::string &target, const Tree *tree, const Rules &rules) {
  std::string name;
  size_t longest = 0;
  const auto consider = [&](std::string_view project, std::string_view evidence) {
    if (evidence.size() > longest) {
      name = project;
      longest = evidence.size();
    }
  };
  static const Regex belowTools("^tools/([^/]+)/");
  if (const Match match = belowTools.search(target)) {
    // A project's build folder is usually named after it, and holds that of its suite.
    consider(match[1], match[0].substr(1));
    for (const Suite &suite : rules.suites)
      if (const std::string_view folder = dirName(suite.build); isUnder(target, folder))
        consider(suite.directory.substr(0, suite.directory.find('/')), folder);
    return name;
  }
  // Programs and libraries all land in bin/ and lib/, as bin/mlir-opt or lib/liblldELF.so.
  static const Regex linked(R"(^(?:bin/|lib/lib)((?:llvm-?)?([^/]+))$)");
  const std::string lower = toLower(target);
  const Match match = linked.search(lower);
  for (const Project &project : rules.projects) {
    if (!match || project.builtBy != "projects")
      continue;
    if (match[2].starts_with(project.name))
      consider(project.name, project.name);
    if (target.starts_with("bin/") && tree != nullptr &&
        tree->has(joinPath(project.name, match[1])))
      consider(project.name, match[1]);
  }
  return name;
}

void enableProjects(Strings &settings, const std::vector<Needs> &checks, const Tree *tree,
                    const Rules &rules) {
  Strings wanted;
  bool runsTests = false;
  for (const Needs &check : checks) {
    addOnce(wanted, check.path.substr(0, check.path.find('/')));
    addOnce(wanted, projectBuilding(check.output, tree, rules));
    for (const std::string &program : check.programs)
      addOnce(wanted, projectBuilding("bin/" + replaceAll(program, "ld.", ""), tree, rules));
    for (const LitTest &test : check.tests)
      for (const std::string &runtime : runtimesBehind(test, rules))
        addOnce(wanted, runtime);
    runsTests |= check.runsTools || contains(check.path + "/" + check.output, "tests/");
  }
  for (size_t index = 0; index < wanted.size(); ++index) {
    const auto project = projectIn(tree, rules, wanted[index]);
    if (!project || project->builtBy == "always" || (tree != nullptr && !tree->has(project->name)))
      continue;
    for (const std::string &needed :
         runsTests || !project->buildsAlone ? project->needs : Strings())
      addOnce(wanted, needed);
    const char *name =
        project->builtBy == "runtimes" ? "LLVM_ENABLE_RUNTIMES" : "LLVM_ENABLE_PROJECTS";
    settings.push_back(extendedSetting(settings, name, project->name));
  }
}

} // namespace

const Backend *backendOfThisMachine(const Rules &rules) {
  return rules.backendFor(llvm::sys::getProcessTriple());
}

bool areOfRuntimes(const std::vector<Needs> &checks, const Tree *tree, const Rules &rules) {
  return (tree == nullptr || tree->has("runtimes/CMakeLists.txt")) && !checks.empty() &&
         std::ranges::all_of(checks, [&](const Needs &checked) {
           return runtimeOf(checked, tree, rules).has_value();
         });
}

Strings runtimeSettings(const std::vector<Needs> &checks, const BotConfiguration &bot,
                        const Tree *tree, const Rules &rules) {
  // These are about LLVM's own build, which does not hand them on.
  static const Regex ofLlvm("^-D(?:BUILD_SHARED_LIBS|CLANG_|RUNTIMES_|LLVM_(?:\\w*TARGETS|ENABLE_(?"
                            ":PROJECTS|RUNTIMES)|\\w*DYLIB|DEFAULT_TARGET))");
  Strings settings = {"-DCMAKE_BUILD_TYPE=Release"};
  std::ranges::copy_if(bot.kept, std::back_inserter(settings), [&](const std::string &setting) {
    return bot.onlyRuntimes || !ofLlvm.matches(setting);
  });
  for (const Needs &check : checks) {
    const Project own = runtimeOf(check, tree, rules).value_or(Project());
    Strings names = own.needs;
    names.insert(names.begin(), own.name);
    for (const std::string &name : names)
      if (const auto project = projectIn(tree, rules, name);
          project && project->builtBy == "runtimes" && (tree == nullptr || tree->has(name)))
        settings.push_back(extendedSetting(settings, "LLVM_ENABLE_RUNTIMES", name));
    append(settings, deviceSettings(own, check, bot, tree, rules));
    if (own.name == "compiler-rt" && check.runsTools)
      settings.emplace_back("-DCOMPILER_RT_INCLUDE_TESTS=ON");
    // Only a libc that stands on no other has these tests.
    static const Regex ofFullLibc(R"(libc\.test\.(?:include\.|integration\.|.*\.__hermetic__))");
    if (!bot.known && ofFullLibc.matches(check.output))
      settings.emplace_back("-DLLVM_LIBC_FULL_BUILD=ON");
  }
  return withoutOverridden(settings);
}

Strings llvmSettings(const std::vector<Needs> &checks, const BotConfiguration &bot,
                     const Tree *tree, const Rules &rules) {
  Strings settings = {"-DCMAKE_BUILD_TYPE=Release"};
  // What a known bot left unset has LLVM's default, not ours.
  if (!bot.known) {
    settings.emplace_back("-DLLVM_ENABLE_ASSERTIONS=ON");
    const Strings backends = backendsFor(checks, tree);
    if (!backends.empty())
      settings.push_back("-DLLVM_TARGETS_TO_BUILD=" + join(backends, ";"));
    if (const Strings rare = experimentalAmong(backends, tree, rules); !rare.empty())
      settings.push_back("-DLLVM_EXPERIMENTAL_TARGETS_TO_BUILD=" + join(rare, ";"));
  }
  append(settings, bot.kept);
  enableProjects(settings, checks, tree, rules);
  return withoutOverridden(settings);
}

} // namespace culprit
