#pragma once

#include "text/Text.h"

namespace culprit {

struct SweepOptions {
  /// Builders by name, with wildcards, or by tag. With neither, all of them.
  Strings builders;
  Strings tags;
  /// How many builds to read of a builder that has none on record.
  int lookBack = 10;
  int requests = 4;
};

} // namespace culprit
