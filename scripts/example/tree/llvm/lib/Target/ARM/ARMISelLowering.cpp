#include "llvm/Passes.h"

namespace llvm {

void selectARMTarget(const std::string &, Target &) {}

} // namespace llvm
