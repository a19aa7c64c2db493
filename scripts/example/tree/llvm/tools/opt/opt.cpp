#include "llvm/TargetSelect.h"

using namespace llvm;

static bool runPass(const std::string &Name, Module &M, const Target &T) {
  if (Name == "instcombine")
    InstCombinePass::run(M, T);
  else if (Name == "print<uniformity>")
    UniformityInfoPrinterPass::run(M);
  else if (Name == "amdgpu-attributor" && T.InferAttributes)
    T.InferAttributes(M);
  else
    return Name == "amdgpu-attributor";
  return true;
}

int main(int Count, char **Arguments) {
  std::string Input, Triple, Passes;
  bool PrintAfterAll = false;
  for (int I = 1; I < Count; ++I) {
    const std::string Argument = Arguments[I];
    if (Argument.rfind("-mtriple=", 0) == 0)
      Triple = Argument.substr(9);
    else if (Argument.rfind("-passes=", 0) == 0)
      Passes = Argument.substr(8) + ",";
    else if (Argument == "-print-after-all")
      PrintAfterAll = true;
#ifndef NDEBUG
    else if (Argument == "-debug")
      std::puts("Debugging");
#endif
    else if (Argument[0] != '-')
      Input = Argument;
  }
  Module M = parseModule(Input.c_str());
  for (; !Passes.empty(); Passes.erase(0, Passes.find(',') + 1)) {
    const std::string Name = Passes.substr(0, Passes.find(','));
    if (!runPass(Name, M, lookupTarget(Triple))) {
      std::fprintf(stderr, "opt: unknown pass name '%s'\n", Name.c_str());
      return 1;
    }
    if (PrintAfterAll)
      PrintModulePass::run(M, Name.c_str());
  }
  writeModule(M, stdout);
}
