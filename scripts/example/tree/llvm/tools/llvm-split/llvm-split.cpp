#include "llvm/TargetSelect.h"

using namespace llvm;

int main(int Count, char **Arguments) {
  std::string Input, Output, Triple;
  unsigned Parts = 2;
  for (int I = 1; I < Count; ++I) {
    const std::string Argument = Arguments[I];
    if (Argument == "-o")
      Output = Arguments[++I];
    else if (Argument == "-j")
      Parts = std::stoi(Arguments[++I]);
    else if (Argument == "-mtriple")
      Triple = Arguments[++I];
    else
      Input = Argument;
  }
  const Target T = lookupTarget(Triple);
  unsigned Number = 0;
  for (const Module &Part : (T.Split ? T.Split : splitModule)(parseModule(Input.c_str()), Parts)) {
    FILE *Out = std::fopen((Output + std::to_string(Number++)).c_str(), "w");
    writeModule(Part, Out);
    std::fclose(Out);
  }
}
