#pragma once

#include "culprit/model/Failure.h"
#include "text/Json.h"

namespace culprit {

/// The form that reports print and that stored files hold.
Json toJson(const Failure &failure);
Failure failureFromJson(const Json &json);

} // namespace culprit
