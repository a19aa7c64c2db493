#pragma once

#include "culprit/model/Report.h"
#include "text/Json.h"

namespace culprit {

constexpr int schemaVersion = 1;

// docs/reference.md is the contract for these: add fields, never rename or remove one.
Json toJson(const Report &report);
Json toJson(const std::vector<TestMapping> &mappings);

} // namespace culprit
