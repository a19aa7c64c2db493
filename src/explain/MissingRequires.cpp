#include "explain/Causes.h"

#include "locate/Hints.h"
#include "model/CMakeSettings.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::optional<Diagnosis> passesWith(const Blame &blame, const std::string &setting,
                                    const std::string &what, const std::string &feature) {
  Trial trial = blame.failing;
  trial.settings = {setting};
  trial.experiment = "with " + what;
  if (blame.experiment.observeSteadily(trial) != Outcome::Good)
    return std::nullopt;
  return Diagnosis{Cause::MissingRequires,
                   fmt::format("The test fails in this configuration, and passes with {}.", what),
                   fmt::format("Add 'REQUIRES: {}' to {}.", feature, trial.check.path)};
}

} // namespace

std::optional<Diagnosis> checkMissingRequires(const Blame &blame) {
  const RangeTrials &trials = blame.trials;
  if (trials.check.kind != Check::Kind::LitTest)
    return std::nullopt;
  const Strings &settings = blame.settings;
  LitTest test = trials.test;
  if (const std::string &command = blame.failure().command; !command.empty())
    test.commands = commandsOf(command);
  for (const Backend *backend : test.backends(blame.rules)) {
    if (buildsBackend(settings, backend->name).value_or(true))
      continue;
    if (auto diagnosis =
            passesWith(blame, extendedSetting(settings, "LLVM_TARGETS_TO_BUILD", backend->name),
                       fmt::format("the {} target", backend->name), featureOf(*backend)))
      return diagnosis;
  }
  const bool debug = toLower(settingOf(settings, "CMAKE_BUILD_TYPE").value_or("")) == "debug";
  if (test.needsAssertions() &&
      !isTrue(settingOf(settings, "LLVM_ENABLE_ASSERTIONS").value_or(debug ? "ON" : "OFF")))
    return passesWith(blame, "-DLLVM_ENABLE_ASSERTIONS=ON", "assertions", "asserts");
  return std::nullopt;
}

} // namespace culprit
