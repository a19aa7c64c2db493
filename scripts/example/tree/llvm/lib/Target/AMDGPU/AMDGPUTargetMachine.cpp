#include "AMDGPU.h"

namespace llvm {

void selectAMDGPUTarget(const std::string &Triple, Target &T) {
  if (contains(Triple, "amdgcn"))
    T = {combineAMDGPUIntrinsic, inferAMDGPUAttributes, splitAMDGPUModule};
}

} // namespace llvm
