#include "llvm/Passes.h"

#define DEBUG_TYPE "instcombine"

using namespace llvm;

static void foldDoubling(std::string &Instruction) {
  const size_t Opcode = Instruction.find("= mul ");
  if (Opcode == std::string::npos || Instruction.substr(Instruction.size() - 3) != ", 2")
    return;
  Instruction.replace(Opcode, 5, "= shl");
  Instruction.back() = '1';
}

void InstCombinePass::run(Module &M, const Target &T) {
  for (Function &F : M.Functions) {
    for (std::string &Instruction : F.Body) {
      foldDoubling(Instruction);
      if (T.CombineIntrinsic)
        T.CombineIntrinsic(Instruction);
    }
  }
}
