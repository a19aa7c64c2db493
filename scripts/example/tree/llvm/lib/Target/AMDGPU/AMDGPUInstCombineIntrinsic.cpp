#include "AMDGPU.h"

#define DEBUG_TYPE "AMDGPUtti"

using namespace llvm;

static bool isUniform(const std::string &Operand) { return Operand[0] != '%'; }

void llvm::combineAMDGPUIntrinsic(std::string &Instruction) {
  const std::string Call = "call i32 @llvm.amdgcn.readfirstlane(i32 ";
  const size_t Start = Instruction.find(Call);
  if (Start == std::string::npos)
    return;
  std::string Operand = Instruction.substr(Start + Call.size());
  Operand.pop_back();
  if (isUniform(Operand))
    Instruction = Instruction.substr(0, Start) + "freeze i32 " + Operand;
}
