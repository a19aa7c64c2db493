# Configure a clone of the bed with -C and the bed's copy of this file.

# What Debian's libraries were built with. An object is not served to a build that differs in a
# setting that it reads.
set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
set(LLVM_ENABLE_ASSERTIONS OFF CACHE BOOL "" FORCE)
set(LLVM_ENABLE_RTTI ON CACHE BOOL "" FORCE)
set(LLVM_ENABLE_DUMP ON CACHE BOOL "" FORCE)
set(LLVM_ENABLE_LIBXML2 FORCE_ON CACHE STRING "" FORCE)
set(LLVM_ENABLE_ZLIB FORCE_ON CACHE STRING "" FORCE)
set(LLVM_ENABLE_ZSTD FORCE_ON CACHE STRING "" FORCE)
set(LLVM_DEFAULT_TARGET_TRIPLE x86_64-pc-linux-gnu CACHE STRING "")
set(LLVM_HOST_TRIPLE x86_64-pc-linux-gnu CACHE STRING "")
set(CLANG_DEFAULT_LINKER ld CACHE STRING "")
set(CLANG_DEFAULT_RTLIB libgcc CACHE STRING "")
set(CLANG_SYSTEMZ_DEFAULT_ARCH z196 CACHE STRING "")
set(ENABLE_LINKER_BUILD_ID ON CACHE BOOL "")

foreach(language C CXX)
  set(CMAKE_${language}_FLAGS_RELEASE "-O0 -DNDEBUG" CACHE STRING "" FORCE)
  set(CMAKE_${language}_COMPILER_LAUNCHER ${CMAKE_CURRENT_LIST_DIR}/bin/serve CACHE STRING "" FORCE)
endforeach()
set(CMAKE_C_COMPILER /usr/bin/clang-19 CACHE STRING "" FORCE)
set(CMAKE_CXX_COMPILER /usr/bin/clang++-19 CACHE STRING "" FORCE)
set(LLVM_TABLEGEN ${CMAKE_CURRENT_LIST_DIR}/bin/llvm-tblgen CACHE STRING "" FORCE)
set(CLANG_TABLEGEN ${CMAKE_CURRENT_LIST_DIR}/bin/clang-tblgen CACHE STRING "" FORCE)
set(LLVM_USE_LINKER mold CACHE STRING "" FORCE)

set(LLVM_TARGETS_TO_BUILD AMDGPU CACHE STRING "")
set(LLVM_APPEND_VC_REV OFF CACHE BOOL "")
set(LLVM_ENABLE_BINDINGS OFF CACHE BOOL "")
set(LLVM_INCLUDE_BENCHMARKS OFF CACHE BOOL "")
set(LLVM_INCLUDE_DOCS OFF CACHE BOOL "")
set(LLVM_INCLUDE_EXAMPLES OFF CACHE BOOL "")

# Most of a first configuration goes in asking the compiler questions that the stages have asked.
foreach(stage llvm clang)
  include(${CMAKE_CURRENT_LIST_DIR}/${stage}/checks.cmake OPTIONAL)
endforeach()
