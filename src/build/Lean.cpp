#include "build/Recipe.h"

#include "model/CMakeSettings.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// An installed llvm-tblgen of the release whose source for it every commit of the range has.
std::optional<fs::path> installedTableGen(const Tree &badEnd, const CommitRange &range) {
  static const Regex versioned(R"(set\(LLVM_VERSION_MAJOR (\d+))");
  static const Regex release(R"(LLVM version (\d+\.\d+\.\d+)\s)");
  const std::string major =
      versioned.search(badEnd.read("cmake/Modules/LLVMVersion.cmake").value_or("")).str(1);
  const auto program = major.empty() ? std::nullopt : findProgram("llvm-tblgen-" + major);
  if (!program)
    return std::nullopt;
  const Repository &repository = badEnd.repository;
  const auto tag = repository.tryResolve(
      "llvmorg-" + release.search(run({.arguments = {*program, "--version"}}).output).str(1));
  const auto isUnchanged = [&](const char *folder) {
    const auto idAt = [&](const std::string &commit) {
      return repository.entry(commit, folder).value_or(TreeEntry()).id;
    };
    for (size_t position = 1; position <= range.size(); ++position)
      if (range.touches(position, folder))
        return false;
    return idAt(*tag) == idAt(badEnd.commit);
  };
  const auto sources = {"llvm/utils/TableGen",
                        "llvm/lib/TableGen",
                        "llvm/lib/Support",
                        "llvm/lib/CodeGenTypes",
                        "llvm/include/llvm/ADT",
                        "llvm/include/llvm/CodeGenTypes",
                        "llvm/include/llvm/Support",
                        "llvm/include/llvm/TableGen",
                        "llvm/include/llvm/CodeGen/ValueTypes.td"};
  return tag && std::ranges::all_of(sources, isUnchanged) ? program : std::nullopt;
}

} // namespace

Recipe leanRecipe(Recipe full, const std::vector<Needs> &tests, const Tree &badEnd,
                  const CommitRange &range, const Rules &rules) {
  const bool ofRuntimes = full.sourceDirectory == "runtimes";
  if (full.firstStage && ofRuntimes) {
    Recipe alone = withoutFirstStage(full);
    alone.kind = Recipe::Kind::Lean;
    alone.description = "this machine's compiler, and not the commit's own Clang";
    return alone;
  }
  if (!full.llvmProject || ofRuntimes ||
      !std::ranges::all_of(tests, [](const Needs &test) { return test.runsTools; }))
    return full;
  const Strings &chosen = full.options.cmakeArguments;
  const Strings least = llvmSettings(tests, {}, &badEnd, rules);
  const auto listOf = [](const Strings &settings, const char *name) {
    return split(settingOf(settings, name).value_or(""), ";");
  };
  Recipe lean = withoutFirstStage(full);
  Strings leftOut;
  addOnce(leftOut, full.firstStage ? "the first stage" : "");
  const auto set = [&](const std::string &name, const std::string &value, std::string what) {
    if (settingOf(chosen, name) || settingOf(full.settings, name).value_or("") == value)
      return;
    lean.settings.push_back(fmt::format("-D{}={}", name, value));
    leftOut.push_back(std::move(what));
  };

  const Strings backends = listOf(least, "LLVM_TARGETS_TO_BUILD");
  if (!backends.empty() && std::ranges::all_of(backends, [&](const std::string &backend) {
        return buildsBackend(full.settings, backend).value_or(true);
      }))
    set("LLVM_TARGETS_TO_BUILD", join(backends, ";"),
        "every back end but " + join(backends, " and "));
  for (const auto &[name, noun] : {std::pair("LLVM_ENABLE_PROJECTS", "projects"),
                                   std::pair("LLVM_ENABLE_RUNTIMES", "runtimes")})
    if (listOf(least, name).size() < listOf(full.settings, name).size())
      set(name, join(listOf(least, name), ";"), fmt::format("the {} that it does not use", noun));
  const std::string type = toLower(settingOf(full.settings, "CMAKE_BUILD_TYPE").value_or(""));
  if (type == "debug")
    set("CMAKE_CXX_FLAGS_DEBUG", "-g0", "debug information");
  else if (type == "relwithdebinfo")
    set("CMAKE_CXX_FLAGS_RELWITHDEBINFO", "-O2 -DNDEBUG", "debug information");
  if (const auto tablegen = installedTableGen(badEnd, range))
    set("LLVM_TABLEGEN", *tablegen, "TableGen, whose installed copy has the same source");

  if (leftOut.empty())
    return full;
  lean.settings = withoutOverridden(lean.settings);
  lean.kind = Recipe::Kind::Lean;
  lean.description = "a lean configuration, which leaves out " + join(leftOut, "; ");
  return lean;
}

} // namespace culprit
