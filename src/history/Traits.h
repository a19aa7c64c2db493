#pragma once

#include "model/SweptBuild.h"

namespace culprit {

/// What all the red builders have and no green one has, in words. `backends` are those that the
/// failure involves. Empty where no green builder can be compared.
Strings sharedTraits(const std::vector<const SweptBuilder *> &red,
                     const std::vector<const SweptBuilder *> &green, const Strings &backends);

} // namespace culprit
