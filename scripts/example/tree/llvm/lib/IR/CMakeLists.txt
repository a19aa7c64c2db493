add_llvm_component_library(LLVMCore
  Module.cpp
  )
