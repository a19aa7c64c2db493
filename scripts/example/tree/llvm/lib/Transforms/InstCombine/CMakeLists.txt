add_llvm_component_library(LLVMInstCombine
  InstructionCombining.cpp

  LINK_COMPONENTS
  Core
  )
