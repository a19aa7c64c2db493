// A plugin for the real clang and opt, with the faults that the variable PLANTED asks for.

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/PassPlugin.h>

#include <cstdlib>

using namespace llvm;

namespace {

bool isPlanted(StringRef fault) { return fault == StringRef(std::getenv("PLANTED")); }

/// Calls `change` for each xor with this mask.
void forEachXor(Function &function, int mask, function_ref<void(Instruction &)> change) {
  for (Instruction &one : instructions(function))
    if (match(&one, m_Xor(PatternMatch::m_Value(), PatternMatch::m_SpecificInt(mask))))
      change(one);
}

void setMask(Instruction &one, int mask) {
  one.setOperand(1, ConstantInt::get(one.getType(), mask));
}

/// With "exposes", it rightly splits one xor into two.
struct SplitMasksPass : PassInfoMixin<SplitMasksPass> {
  static StringRef name() { return "SplitMasksPass"; }
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager & /*analyses*/) {
    const int mask = isPlanted("exposes-crash") ? 0x7777 : 0x6666;
    if (isPlanted("exposes-crash") || isPlanted("exposes-wrong-code"))
      forEachXor(function, 0x5a5a, [&](Instruction &one) {
        one.setOperand(0, BinaryOperator::CreateXor(one.getOperand(0),
                                                    ConstantInt::get(one.getType(), mask ^ 0x5a5a),
                                                    "", &one));
        setMask(one, mask);
      });
    return PreservedAnalyses::none();
  }
};

/// It has two old bugs, which only masks that no test has can show.
struct FoldMasksPass : PassInfoMixin<FoldMasksPass> {
  static StringRef name() { return "FoldMasksPass"; }
  static PreservedAnalyses run(Function &function, FunctionAnalysisManager & /*analyses*/) {
    const auto crash = [](Instruction & /*one*/) { report_fatal_error("cannot fold this mask"); };
    const auto miscompile = [](Instruction &one) { setMask(one, 1); };
    forEachXor(function, 0x7777, crash);
    forEachXor(function, 0x6666, miscompile);
    if (isPlanted("crash"))
      forEachXor(function, 0x5a5a, crash);
    if (isPlanted("wrong-code"))
      forEachXor(function, 0x5a5a, miscompile);
    return PreservedAnalyses::none();
  }
};

void registerPasses(PassBuilder &builder) {
  builder.getPassInstrumentationCallbacks()->addClassToPassName("SplitMasksPass", "split-masks");
  builder.getPassInstrumentationCallbacks()->addClassToPassName("FoldMasksPass", "fold-masks");
  builder.registerScalarOptimizerLateEPCallback([](FunctionPassManager &passes, OptimizationLevel) {
    passes.addPass(SplitMasksPass());
    passes.addPass(FoldMasksPass());
  });
  builder.registerPipelineParsingCallback(
      [](StringRef name, FunctionPassManager &passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (name == "split-masks")
          passes.addPass(SplitMasksPass());
        if (name == "fold-masks")
          passes.addPass(FoldMasksPass());
        return name.ends_with("-masks");
      });
}

} // namespace

extern "C" PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "Planted", "1", registerPasses};
}
