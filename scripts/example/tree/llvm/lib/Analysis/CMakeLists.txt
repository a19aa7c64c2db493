add_llvm_component_library(LLVMAnalysis
  UniformityAnalysis.cpp

  LINK_COMPONENTS
  Core
  )
