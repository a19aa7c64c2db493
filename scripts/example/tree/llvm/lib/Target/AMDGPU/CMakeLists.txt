add_llvm_component_library(LLVMAMDGPUCodeGen
  AMDGPUAttributor.cpp
  AMDGPUInstCombineIntrinsic.cpp
  AMDGPUSplitModule.cpp
  AMDGPUTargetMachine.cpp

  LINK_COMPONENTS
  Core
  IRPrinter
  )
