cmake_minimum_required(VERSION 3.25)
# LLVM's package runs C feature tests, so C is enabled too.
project(culprit VERSION 0.1.0 LANGUAGES C CXX
  DESCRIPTION "Finds the commit behind a failing LLVM build, and says why it failed")

option(CULPRIT_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(CULPRIT_WERROR "Treat compiler warnings as errors" OFF)
option(CULPRIT_FUZZERS "Build the libFuzzer targets (needs Clang)" OFF)
# It makes a first build several times faster. scripts/compile-alone finds what it would hide.
option(CMAKE_UNITY_BUILD "Compile each folder of src/ as one unit" ON)
set(CULPRIT_SANITIZE "" CACHE STRING "Value for -fsanitize=, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(third_party/Dependencies.cmake)
include(third_party/HeaderLibraries.cmake)

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
  $<$<BOOL:${CULPRIT_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # Clang 19 warns about what libstdc++ 12's own std::stable_sort calls.
  add_compile_options(-Wno-deprecated-declarations)
endif()
if(CULPRIT_SANITIZE)
  add_compile_options(-fsanitize=${CULPRIT_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${CULPRIT_SANITIZE})
endif()
if(CULPRIT_FUZZERS)
  add_compile_options(-fsanitize=fuzzer-no-link)
  add_link_options(-fsanitize=fuzzer-no-link)
endif()

add_subdirectory(src)
if(CULPRIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
