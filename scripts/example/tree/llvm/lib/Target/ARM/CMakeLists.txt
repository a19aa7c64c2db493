add_llvm_component_library(LLVMARMCodeGen
  ARMISelLowering.cpp

  LINK_COMPONENTS
  Core
  )
