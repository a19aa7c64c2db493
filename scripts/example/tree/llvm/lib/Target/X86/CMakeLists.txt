add_llvm_component_library(LLVMX86CodeGen
  X86ISelLowering.cpp

  LINK_COMPONENTS
  Core
  IRPrinter
  )
