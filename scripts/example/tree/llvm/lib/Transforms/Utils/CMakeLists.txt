add_llvm_component_library(LLVMTransformUtils
  SplitModule.cpp

  LINK_COMPONENTS
  Core
  )
