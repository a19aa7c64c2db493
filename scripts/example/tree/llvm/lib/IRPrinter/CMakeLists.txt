add_llvm_component_library(LLVMIRPrinter
  IRPrintingPasses.cpp

  LINK_COMPONENTS
  Core
  )
