set(LLVM_LINK_COMPONENTS TransformUtils ${LLVM_TARGET_COMPONENTS})
add_llvm_tool(llvm-split llvm-split.cpp)
