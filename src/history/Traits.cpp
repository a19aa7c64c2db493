#include "history/Episode.h"

#include "model/CMakeSettings.h"

#include <fmt/format.h>

#include <array>

namespace culprit {
namespace {

struct Switch {
  const char *setting;
  const char *on;
  const char *off;
};

constexpr std::array<Switch, 3> switches = {{
    {"BUILD_SHARED_LIBS", "shared libraries", "static libraries"},
    {"LLVM_ENABLE_ASSERTIONS", "assertions", "no assertions"},
    {"LLVM_ENABLE_EXPENSIVE_CHECKS", "expensive checks", "no expensive checks"},
}};

Strings settingTraits(const Strings &settings, const Strings &backends) {
  Strings traits;
  for (const std::string &backend : backends)
    if (const auto built = buildsBackend(settings, backend); built && !*built)
      traits.push_back(fmt::format("no {} target", backend));
  const bool debug = settingOf(settings, "CMAKE_BUILD_TYPE") == "Debug";
  for (const auto &[setting, on, off] : switches) {
    const bool usually = debug && contains(setting, "ASSERTIONS");
    traits.emplace_back(isTrue(settingOf(settings, setting).value_or(usually ? "ON" : "")) ? on
                                                                                           : off);
  }
  for (const std::string &argument : settings) {
    const auto [name, value] = parseSetting(argument).value_or(std::pair("", ""));
    if (std::ranges::count(switches, name, &Switch::setting) > 0 ||
        (contains(name, "TARGETS_TO_BUILD") && !backends.empty()))
      continue;
    if (name == "LLVM_ENABLE_PROJECTS" || name == "LLVM_ENABLE_RUNTIMES")
      for (const std::string &project : split(value, ";"))
        traits.push_back("builds " + project);
    else if (!isIn(toLower(value), Strings{"", "off", "false", "no", "0"}))
      traits.push_back(fmt::format(
          "{}={}", name, isIn(toLower(value), Strings{"true", "yes", "1"}) ? "ON" : value));
  }
  return traits;
}

Strings traitsOf(const SweptBuilder &builder, const Strings &backends, bool withSettings) {
  const BotConfiguration &bot = builder.configuration;
  Strings traits = withSettings ? settingTraits(bot.kept, backends) : Strings();
  append(traits, bot.unmatched);
  for (const std::string &tag : builder.tags)
    traits.push_back(fmt::format("the tag '{}'", tag));
  return traits;
}

} // namespace

Strings sharedTraits(const std::vector<const SweptBuilder *> &red,
                     const std::vector<const SweptBuilder *> &green, const Strings &backends) {
  if (red.empty() || green.empty())
    return {};
  // Settings that are not known are not different.
  const auto known = [](const SweptBuilder *builder) { return builder->configuration.known; };
  const bool withSettings = std::ranges::all_of(red, known) && std::ranges::any_of(green, known);
  Strings shared = traitsOf(*red[0], backends, withSettings);
  const auto keep = [&](const SweptBuilder *builder, bool ifItHas) {
    const Strings traits = traitsOf(*builder, backends, withSettings && known(builder));
    std::erase_if(shared, [&](const std::string &trait) { return isIn(trait, traits) != ifItHas; });
  };
  for (const SweptBuilder *builder : red)
    keep(builder, true);
  for (const SweptBuilder *builder : green)
    keep(builder, false);
  return shared;
}

} // namespace culprit
