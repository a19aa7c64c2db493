set(LLVM_LINK_COMPONENTS Analysis InstCombine IRPrinter ${LLVM_TARGET_COMPONENTS})
add_llvm_tool(opt opt.cpp)
