#pragma once

#include "llvm/IR/Module.h"

namespace llvm {

/// The hooks of the back end that the triple selects. Any of them may be null.
struct Target {
  void (*CombineIntrinsic)(std::string &Instruction) = nullptr;
  void (*InferAttributes)(Module &M) = nullptr;
  std::vector<Module> (*Split)(const Module &M, unsigned Parts) = nullptr;
};

struct InstCombinePass {
  static void run(Module &M, const Target &T);
};

struct UniformityInfoPrinterPass {
  static void run(const Module &M);
};

struct PrintModulePass {
  static void run(const Module &M, const char *Banner);
};

std::vector<Module> splitModule(const Module &M, unsigned Parts);

} // namespace llvm
