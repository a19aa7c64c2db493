#include "model/CMakeSettings.h"

#include <fmt/format.h>

namespace culprit {

std::optional<std::pair<std::string, std::string>> parseSetting(std::string_view argument) {
  const size_t equals = argument.find('=');
  if (!argument.starts_with("-D") || equals == std::string_view::npos)
    return std::nullopt;
  std::string_view value = argument.substr(equals + 1);
  if (value.size() > 1 && (value[0] == '\'' || value[0] == '"') && value.back() == value[0])
    value = value.substr(1, value.size() - 2);
  const std::string_view name = argument.substr(2, std::min(equals, argument.find(':')) - 2);
  return std::pair(std::string(trim(name)), std::string(value));
}

std::optional<std::string> settingOf(const Strings &arguments, std::string_view name) {
  std::optional<std::string> value;
  for (const std::string &argument : arguments)
    if (const auto setting = parseSetting(argument); setting && setting->first == name)
      value = setting->second;
  return value;
}

Strings withoutOverridden(const Strings &arguments) {
  Strings kept;
  for (const std::string &argument : arguments) {
    const auto setting = parseSetting(argument);
    const auto earlier = std::ranges::find_if(kept, [&](const std::string &other) {
      const auto known = parseSetting(other);
      return setting && known && known->first == setting->first;
    });
    if (earlier == kept.end())
      kept.push_back(argument);
    else
      *earlier = argument;
  }
  return kept;
}

std::string extendedSetting(const Strings &settings, std::string_view name,
                            const std::string &value) {
  Strings values = split(settingOf(settings, name).value_or(""), ";");
  if (!isIn("all", values))
    addOnce(values, value);
  return fmt::format("-D{}={}", name, join(values, ";"));
}

bool isTrue(std::string_view value) {
  const std::string lower = toLower(value);
  return lower == "on" || lower == "true" || lower == "yes" || lower == "y" || toNumber(lower) != 0;
}

std::optional<bool> buildsBackend(const Strings &settings, std::string_view backend) {
  const auto targets = settingOf(settings, "LLVM_TARGETS_TO_BUILD");
  if (!targets)
    return std::nullopt;
  Strings names = split(*targets, ";");
  append(names, split(settingOf(settings, "LLVM_EXPERIMENTAL_TARGETS_TO_BUILD").value_or(""), ";"));
  if (isIn("all", names) || isIn(backend, names))
    return true;
  const bool mayBeHost = backend == "X86" || backend == "AArch64";
  return mayBeHost && (isIn("host", names) || isIn("Native", names)) ? std::nullopt
                                                                     : std::optional(false);
}

} // namespace culprit
