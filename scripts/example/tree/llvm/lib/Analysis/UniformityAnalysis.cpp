#include "llvm/Passes.h"

#define DEBUG_TYPE "uniformity"

using namespace llvm;

static bool isDivergent(const std::string &Instruction) {
  return contains(Instruction, "workitem.id");
}

void UniformityInfoPrinterPass::run(const Module &M) {
  for (const Function &F : M.Functions) {
    const size_t Name = F.Header.find('@');
    std::printf("UniformityInfo for function: %s\n",
                F.Header.substr(Name, F.Header.find('(') - Name).c_str());
    for (const std::string &Instruction : F.Body)
      if (isDivergent(Instruction))
        std::printf("DIVERGENT:%s\n", Instruction.c_str());
  }
}
