#include "explain/Causes.h"

#include "locate/Hints.h"
#include "model/CMakeSettings.h"

#include "explain/Budget.h"
#include <fmt/format.h>

namespace culprit {
namespace {

/// The test must be left out at the bad end, and still run where it has what it needs.
Remedy requireFeature(const Blame &blame, const Trial &passing, const std::string &feature) {
  const auto patched = [&](const Trial &trial) {
    return trial.with({.files = withDirective(blame, trial, "REQUIRES: " + feature)},
                      "with the patch");
  };
  // That says why such a patch cannot be tried.
  if (blame.trials.isPinned() || !blame.experiment.termsFor(patched(passing)).refusal.empty())
    return prove(blame, blame.badEnd(), patched(blame.badEnd()).source.edits.back(),
                 "the REQUIRES line");
  if (blame.experiment.observe(patched(passing)).outcome != Outcome::Good ||
      blame.experiment.capture(patched(blame.badEnd())).obstacle !=
          RunResult::Obstacle::Unsupported)
    return {{}, fmt::format("This suite's lit configuration does not define {}.", feature)};
  return {withDirective(blame, blame.badEnd(), "REQUIRES: " + feature)};
}

std::optional<SettledCause> passesWith(const Blame &blame, const std::string &setting,
                                       const std::string &what, const std::string &feature) {
  // Most tests that name a target do without it, as this one did until the commit.
  if (!blame.trials.changesTest(blame.position) && blame.failure().kind == FailureKind::FileCheck &&
      !affordsRebuild(blame))
    return std::nullopt;
  Trial trial = blame.failing;
  trial.configuration.settings = {setting};
  trial.experiment = "with " + what;
  if (blame.experiment.observeSteadily(trial) != Outcome::Good)
    return std::nullopt;
  return SettledCause{
      {Cause::MissingRequires,
       fmt::format("The test fails in this configuration, and passes with {}.", what),
       fmt::format("Add 'REQUIRES: {}' to {}.", feature, trial.check.path)},
      [&blame, trial, feature] { return requireFeature(blame, trial, feature); }};
}

} // namespace

std::optional<SettledCause> checkMissingRequires(const Blame &blame) {
  const RangeTrials &trials = blame.trials;
  if (!trials.check.hasTestFile())
    return std::nullopt;
  const Strings &settings = blame.recipe.settings;
  LitTest test = trials.test;
  if (const std::string &command = blame.failure().command; !command.empty())
    test.commands = commandsOf(command);
  for (const Backend *backend : test.backends(blame.rules)) {
    if (buildsBackend(settings, backend->name).value_or(true))
      continue;
    if (auto explanation =
            passesWith(blame, extendedSetting(settings, "LLVM_TARGETS_TO_BUILD", backend->name),
                       fmt::format("the {} target", backend->name), featureOf(*backend)))
      return explanation;
  }
  const bool debug = toLower(settingOf(settings, "CMAKE_BUILD_TYPE").value_or("")) == "debug";
  if (test.needsAssertions() &&
      !isTrue(settingOf(settings, "LLVM_ENABLE_ASSERTIONS").value_or(debug ? "ON" : "OFF")))
    return passesWith(blame, "-DLLVM_ENABLE_ASSERTIONS=ON", "assertions", "asserts");
  return std::nullopt;
}

} // namespace culprit
