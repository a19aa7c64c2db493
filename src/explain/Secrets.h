#pragma once

#include "culprit/model/Verdict.h"
#include "rules/Rules.h"

namespace culprit {

/// Takes out of a verdict what the user typed, as far as that may hold a secret. The `repeat`
/// command then asks for it in variables.
void withholdSecrets(Verdict &verdict, const Rules &rules);

} // namespace culprit
