#include "AMDGPU.h"

#define DEBUG_TYPE "amdgpu-split-module"

using namespace llvm;

static size_t costOf(const Function &F) { return F.Body.size(); }

static unsigned cheapestPart(const std::vector<size_t> &Costs) {
  unsigned Cheapest = 0;
  for (unsigned Part = 1; Part < Costs.size(); ++Part)
    if (Costs[Part] < Costs[Cheapest])
      Cheapest = Part;
  return Cheapest;
}

std::vector<Module> llvm::splitAMDGPUModule(const Module &M, unsigned Parts) {
  std::vector<Module> Result(Parts);
  std::vector<size_t> Costs(Parts);
  for (const Function &F : M.Functions) {
    const unsigned Part = F.isDeclaration() ? 0 : cheapestPart(Costs);
    Costs[Part] += costOf(F);
    Result[Part].Functions.push_back(F);
  }
  return Result;
}
