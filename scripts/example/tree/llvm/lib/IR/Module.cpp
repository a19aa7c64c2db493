#include "llvm/IR/Module.h"

#include <cstdlib>

using namespace llvm;

bool llvm::contains(const std::string &Text, const char *Part) {
  return Text.find(Part) != std::string::npos;
}

Module llvm::parseModule(const char *Path) {
  FILE *In = std::fopen(Path, "r");
  if (!In) {
    std::fprintf(stderr, "error: cannot open '%s'\n", Path);
    std::exit(1);
  }
  Module M;
  for (char Buffer[1000]; std::fgets(Buffer, sizeof(Buffer), In);) {
    std::string Line(Buffer);
    Line.erase(Line.find_last_not_of(" {\n") + 1);
    if (Line.rfind("define", 0) == 0 || Line.rfind("declare", 0) == 0)
      M.Functions.push_back({Line, {}});
    else if (Line.rfind("  ", 0) == 0 && !M.Functions.empty())
      M.Functions.back().Body.push_back(Line);
  }
  std::fclose(In);
  return M;
}

void llvm::writeModule(const Module &M, FILE *Out) {
  std::fputs("; ModuleID = 'module'\n", Out);
  for (const Function &F : M.Functions) {
    std::fprintf(Out, "%s%s\n", F.Header.c_str(), F.isDeclaration() ? "" : " {");
    for (const std::string &Instruction : F.Body)
      std::fprintf(Out, "%s\n", Instruction.c_str());
    std::fputs(F.isDeclaration() ? "" : "}\n", Out);
  }
}
