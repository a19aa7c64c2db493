#pragma once

#include "text/Text.h"

#include <optional>

namespace culprit {

/// The name and value of "-DNAME=VALUE" or "-DNAME:TYPE=VALUE".
std::optional<std::pair<std::string, std::string>> parseSetting(std::string_view argument);
/// The value that the last setting of that name gives.
std::optional<std::string> settingOf(const Strings &arguments, std::string_view name);
/// Adds `value` to a list setting, such as LLVM_TARGETS_TO_BUILD, and returns that one setting.
std::string extendedSetting(const Strings &settings, std::string_view name,
                            const std::string &value);
/// Keeps the last setting of each name, in the place of the first.
Strings withoutOverridden(const Strings &arguments);
/// Whether CMake's if() takes the value for true.
bool isTrue(std::string_view value);

/// Whether the settings build this back end. Empty where they do not say.
std::optional<bool> buildsBackend(const Strings &settings, std::string_view backend);

/// Stands among what is unmatched of a bot whose setting for it was dropped.
constexpr std::string_view memorySanitizer = "MemorySanitizer with an instrumented C++ library";

} // namespace culprit
