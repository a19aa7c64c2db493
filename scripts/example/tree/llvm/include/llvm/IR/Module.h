#pragma once

#include <cstdio>
#include <string>
#include <vector>

namespace llvm {

struct Function {
  /// The "define" or "declare" line, without its brace.
  std::string Header;
  std::vector<std::string> Body;

  bool isDeclaration() const { return Body.empty(); }
};

struct Module {
  std::vector<Function> Functions;
};

Module parseModule(const char *Path);

void writeModule(const Module &M, FILE *Out);

bool contains(const std::string &Text, const char *Part);

} // namespace llvm
