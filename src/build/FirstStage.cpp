#include "build/Builder.h"

#include "model/CMakeSettings.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Changes whenever a program or a shared library of the build is linked again.
std::string versionOfTools(const fs::path &build) {
  Strings parts;
  std::error_code none;
  for (const char *folder : {"bin", "lib"})
    for (const auto &file : fs::directory_iterator(build / folder, none))
      if (file.is_regular_file() && file.path().extension() != ".a" &&
          file.path().filename() != "llvm-lit")
        parts.push_back(std::to_string(file.last_write_time().time_since_epoch().count()));
  std::ranges::sort(parts);
  return digest(parts);
}

} // namespace

Strings settingsForStageAfter(const fs::path &first, const Recipe &next) {
  Strings settings = {"-DCMAKE_C_COMPILER=" + (first / "bin/clang").string(),
                      "-DCMAKE_CXX_COMPILER=" + (first / "bin/clang++").string()};
  if (next.sourceDirectory == "runtimes")
    settings.push_back("-DLLVM_BINARY_DIR=" + first.string());
  if (contains(settingOf(next.settings, "LLVM_ENABLE_RUNTIMES").value_or(""), "flang-rt"))
    settings.push_back("-DCMAKE_Fortran_COMPILER=" + (first / "bin/flang").string());
  return settings;
}

Strings targetsOfFirstStage(const Recipe &next) {
  Strings targets =
      split(settingOf(next.firstStage->settings, "LLVM_ENABLE_PROJECTS").value_or(""), ";");
  std::erase(targets, "mlir");
  if (next.sourceDirectory == "runtimes")
    append(targets, {"FileCheck", "count", "not", "llvm-config", "llvm-symbolizer"});
  append(targets, next.firstStage->options.targets);
  return targets;
}

FirstStage buildFirstStage(const BuildSite &site, const Recipe &recipe, const Rules &rules,
                           const Tree &checkout, const std::string &base) {
  BuildSite own = site;
  own.borrowed = !site.borrowedFirstStage.empty();
  own.build = own.borrowed ? site.borrowedFirstStage : fs::path(site.build.string() + "-stage1");
  own.label += ", first stage";
  Builder builder(own, *recipe.firstStage, rules);
  FirstStage stage = {builder.configure(checkout.repository, checkout.commit, base), recipe};
  if (stage.result.kind == RunResult::Kind::Passed) {
    Strings targets = targetsOfFirstStage(recipe);
    std::erase_if(targets,
                  [&](auto &name) { return name != "clang" && !builder.targets().contains(name); });
    stage.result = builder.build(targets, /*keepGoing=*/false);
  }
  if (stage.result.kind != RunResult::Kind::Passed) {
    stage.result.kind = RunResult::Kind::Untestable;
    stage.result.reason = "in the first stage, " + stage.result.reason;
    return stage;
  }

  const fs::path stamp = site.build / "CMakeFiles/culprit-first-stage-v1";
  if (const std::string version = own.build.string() + versionOfTools(own.build);
      readFile(stamp) != version) {
    fs::remove_all(site.build);
    writeFile(stamp, version);
  }
  stage.next.firstStage.reset();
  stage.next.options.setup.clear();
  // A compiler cache would not notice a change to one of Clang's shared libraries.
  std::erase_if(stage.next.accelerators,
                [](auto &setting) { return contains(setting, "_LAUNCHER"); });
  append(stage.next.settings, settingsForStageAfter(own.build, recipe));
  return stage;
}

} // namespace culprit
