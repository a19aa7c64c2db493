#include "llvm/Passes.h"

namespace llvm {

void selectX86Target(const std::string &, Target &) {}

} // namespace llvm
