#include "AMDGPU.h"

#define DEBUG_TYPE "amdgpu-attributor"

using namespace llvm;

static bool usesWorkItemId(const Function &F) {
  for (const std::string &Instruction : F.Body)
    if (contains(Instruction, "llvm.amdgcn.workitem.id.x"))
      return true;
  return false;
}

void llvm::inferAMDGPUAttributes(Module &M) {
  for (Function &F : M.Functions)
    if (!F.isDeclaration() && !usesWorkItemId(F))
      F.Header += " \"amdgpu-no-workitem-id-x\"";
}
