#pragma once

#include "llvm/Passes.h"

namespace llvm {

#define LLVM_TARGET(Name) void select##Name##Target(const std::string &Triple, Target &T);
#include "llvm/Config/Targets.def"
#undef LLVM_TARGET

/// A triple whose back end is not built gets no hooks.
inline Target lookupTarget(const std::string &Triple) {
  Target T;
#define LLVM_TARGET(Name) select##Name##Target(Triple, T);
#include "llvm/Config/Targets.def"
#undef LLVM_TARGET
  return T;
}

} // namespace llvm
