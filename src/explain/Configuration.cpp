#include "explain/Budget.h"
#include "explain/Causes.h"
#include "model/CMakeSettings.h"
#include "search/Subset.h"
#include "text/Display.h"

#include <fmt/format.h>

namespace culprit {
namespace {

/// Those that a developer's usual build, which is Release with assertions, does not have. The ones
/// that only say what gets built are no cause.
Strings unusualSettings(const Blame &blame) {
  static const Regex chooses(
      "TARGETS_TO_BUILD|_ENABLE_(?:PROJECTS|RUNTIMES|SPHINX)$|_INCLUDE_TESTS$");
  Strings unusual;
  for (const std::string &setting : blame.recipe.settings) {
    const auto [name, value] = parseSetting(setting).value_or(std::pair("", ""));
    const bool usual = (name == "CMAKE_BUILD_TYPE" && value == "Release") ||
                       (name == "LLVM_ENABLE_ASSERTIONS" && isTrue(value)) ||
                       (name == "BUILD_SHARED_LIBS" && !isTrue(value));
    if (blame.rules.settingNamed(name) != nullptr && !usual && !chooses.matches(name))
      unusual.push_back(setting);
  }
  return unusual;
}

Trial withOnly(const Subset &kept, const Strings &unusual, const Blame &blame) {
  Trial trial = blame.failing;
  Strings given;
  for (size_t index = 0; index < unusual.size(); ++index)
    (kept.contains(index) ? given : trial.configuration.without).push_back(unusual[index]);
  for (const std::string usual : {"-DCMAKE_BUILD_TYPE=Release", "-DLLVM_ENABLE_ASSERTIONS=ON"})
    if (settingOf(trial.configuration.without, parseSetting(usual).value().first))
      trial.configuration.settings.push_back(usual);
  trial.experiment = given.empty() ? "with the usual settings" : "with only " + shellJoin(given);
  return trial;
}

} // namespace

std::optional<SettledCause> checkConfiguration(const Blame &blame) {
  const Strings unusual = unusualSettings(blame);
  Experiment &experiment = blame.experiment;
  if (unusual.empty() || blame.difference < 1 || blame.recipe.userBuild)
    return std::nullopt;
  if (!affordsRebuild(blame) ||
      experiment.observeSteadily(withOnly({}, unusual, blame)) != Outcome::Good)
    return std::nullopt;
  std::vector<Member> members;
  while (members.size() < unusual.size())
    members.push_back({1, members.size()});
  Strings needed;
  for (const size_t index : fewestThatSuffice(members, [&](const Subset &subset) {
         return experiment.observe(withOnly(subset, unusual, blame)).outcome == Outcome::Bad
                    ? std::optional(subset)
                    : std::nullopt;
       }))
    needed.push_back(unusual[index]);
  return SettledCause{{.cause = Cause::Configuration,
                       .why = fmt::format("It passes with the usual settings, and fails with {}.",
                                          shellJoin(needed)),
                       .fix = blame.options.isUncommitted
                                  ? "Make your change work in that configuration too."
                                  : "Revert the commit, or make it work in that configuration too.",
                       .settings = needed}};
}

} // namespace culprit
