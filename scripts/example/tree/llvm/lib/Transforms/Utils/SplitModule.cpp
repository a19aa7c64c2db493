#include "llvm/Passes.h"

using namespace llvm;

std::vector<Module> llvm::splitModule(const Module &M, unsigned Parts) {
  std::vector<Module> Result(Parts);
  unsigned Next = 0;
  for (const Function &F : M.Functions)
    Result[Next++ % Parts].Functions.push_back(F);
  return Result;
}
