#pragma once

#include "check/ChangeTrials.h"
#include "check/CheckReport.h"
#include "check/Touched.h"

namespace culprit {

/// A build of the merged change that has succeeded.
struct Built {
  Manifest manifest;
  Touched touched;
};

/// Configures, and then compiles and links what the change touches. Empty where that fails.
std::optional<Built> buildTouched(ChangeTrials &trials, Account &account);

/// Compiles the files without assertions, and with the other of GCC and Clang.
void compileLikeOtherBots(const Strings &sources, ChangeTrials &trials, Account &account);

} // namespace culprit
