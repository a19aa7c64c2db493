#pragma once

#include "explain/Remedy.h"

namespace culprit {

/// Gives the explanation the fewest of the guilty commit's hunks whose undoing makes the test pass.
/// With `wantsPatch`, returns their undoing at the bad end.
Remedy narrow(const Blame &blame, bool wantsPatch, Explained &explained);

} // namespace culprit
