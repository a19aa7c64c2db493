#pragma once

#include "build/BuildSite.h"

namespace culprit {

/// The files that `targets` would add to the build of `built`, but for objects. Empty where that is
/// not known, because one of their commands may write more than it declares.
std::optional<Strings> unbuiltFilesOf(const BuildSite &site, const Strings &targets,
                                      const Strings &built);

} // namespace culprit
