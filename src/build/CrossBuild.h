#pragma once

#include "rules/Rules.h"

#include <map>

namespace culprit {

/// The Debian packages that building for the host and running its code still take, or "".
std::string packagesLackingFor(const Host &host);
/// Throws Error for a triple that no rule has, or whose compiler or emulator is missing.
const Host &requireHost(const std::string &triple, const Rules &rules);

Strings crossSettings(const Host &host);

/// Puts a script in the place of each of the build's programs, which runs it under qemu-user.
void runUnderEmulator(const Host &host, const fs::path &build,
                      const std::map<std::string, std::string> &programs);

} // namespace culprit
