#include "llvm/Passes.h"

using namespace llvm;

void PrintModulePass::run(const Module &M, const char *Banner) {
  std::fprintf(stderr, "; *** IR Dump After %s ***\n", Banner);
  writeModule(M, stderr);
}
