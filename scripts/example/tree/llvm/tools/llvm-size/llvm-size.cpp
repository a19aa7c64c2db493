#include "llvm/IR/Module.h"

int main(int, char **Arguments) {
  std::printf("%zu functions\n", llvm::parseModule(Arguments[1]).Functions.size());
}
