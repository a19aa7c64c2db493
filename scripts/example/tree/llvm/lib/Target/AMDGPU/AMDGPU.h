#pragma once

#include "llvm/Passes.h"

namespace llvm {

void combineAMDGPUIntrinsic(std::string &Instruction);
void inferAMDGPUAttributes(Module &M);
std::vector<Module> splitAMDGPUModule(const Module &M, unsigned Parts);

} // namespace llvm
