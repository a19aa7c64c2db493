set(LLVM_LINK_COMPONENTS Core)
add_llvm_tool(llvm-size llvm-size.cpp)
