#include "explain/Causes.h"

#include "locate/Hints.h"
#include "model/CMakeSettings.h"

#include <fmt/core.h>

namespace culprit {
namespace {

std::optional<Diagnosis> passesWith(const Conviction &conviction, const std::string &setting,
                                    const std::string &what, const std::string &feature) {
  Trial trial = conviction.failing;
  trial.settings = {setting};
  trial.experiment = "with " + what;
  if (conviction.inquiry.observeSteadily(trial) != Outcome::Good)
    return std::nullopt;
  return Diagnosis{Cause::MissingRequires,
                   fmt::format("The test fails in this configuration, and passes with {}.", what),
                   fmt::format("Add 'REQUIRES: {}' to {}.", feature, trial.check.path)};
}

} // namespace

std::optional<Diagnosis> checkMissingRequires(const Conviction &conviction) {
  const Inquiry &inquiry = conviction.inquiry;
  if (inquiry.check.kind != Check::Kind::LitTest)
    return std::nullopt;
  const Strings &settings = inquiry.prober.recipe().settings;
  LitTest test = inquiry.test;
  if (const std::string &command = conviction.failure().command; !command.empty())
    test.commands = commandsOf(command);
  for (const Backend *backend : test.backends(conviction.rules)) {
    if (buildsBackend(settings, backend->name).value_or(true))
      continue;
    if (auto diagnosis = passesWith(
            conviction, extendedSetting(settings, "LLVM_TARGETS_TO_BUILD", backend->name),
            fmt::format("the {} target", backend->name), featureOf(*backend)))
      return diagnosis;
  }
  const bool debug = toLower(settingOf(settings, "CMAKE_BUILD_TYPE").value_or("")) == "debug";
  if (test.needsAssertions() &&
      !isTrue(settingOf(settings, "LLVM_ENABLE_ASSERTIONS").value_or(debug ? "ON" : "OFF")))
    return passesWith(conviction, "-DLLVM_ENABLE_ASSERTIONS=ON", "assertions", "asserts");
  return std::nullopt;
}

} // namespace culprit
