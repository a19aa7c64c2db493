"""A miniature Clang and a miniature runtime, for bots that build in more than one stage."""
from .history import History

DRIVER = "clang/tools/driver/driver.cpp"
RUNTIME = "openmp/runtime/src/kmp_runtime.cpp"
RUNTIME_TEST = "openmp/runtime/test/threads.c"
FILES = {
    # It hands its work to this machine's compiler, with options of its own.
    DRIVER: """#include <unistd.h>
#include <vector>

int main(int Count, char **Arguments) {
  std::vector<const char *> Command = {"c++", "-fsigned-char"};
  Command.insert(Command.end(), Arguments + 1, Arguments + Count + 1);
  return execvp(Command[0], const_cast<char **>(Command.data()));
}
""",
    "clang/CMakeLists.txt": """add_executable(clang tools/driver/driver.cpp)
add_custom_command(TARGET clang POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E create_symlink clang ${CMAKE_BINARY_DIR}/bin/clang++)
""",
    "runtimes/CMakeLists.txt": """cmake_minimum_required(VERSION 3.20)
project(Runtimes CXX)
foreach(runtime IN LISTS LLVM_ENABLE_RUNTIMES)
  add_subdirectory(../${runtime} ${runtime})
endforeach()
""",
    "openmp/CMakeLists.txt": """add_library(omp STATIC runtime/src/kmp_runtime.cpp)
include(../llvm/cmake/InstalledLit.cmake)
configure_file(../llvm/test/llvm-lit.in ${CMAKE_BINARY_DIR}/bin/llvm-lit @ONLY)
configure_file(runtime/test/lit.site.cfg.in runtime/test/lit.site.cfg @ONLY)
add_custom_target(check-openmp ${CMAKE_BINARY_DIR}/bin/llvm-lit -sv runtime/test DEPENDS omp)
""",
    "openmp/runtime/test/lit.site.cfg.in": """config.build = "@CMAKE_CURRENT_BINARY_DIR@"
config.compiler = "@CMAKE_CXX_COMPILER@"
lit_config.load_config(config, "@CMAKE_CURRENT_SOURCE_DIR@/runtime/test/lit.cfg")
""",
    "openmp/runtime/test/lit.cfg": """import os
import lit.formats

config.name = "libomp"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = config.build + "/runtime/test"
config.substitutions.append(("%libomp-compile-and-run", (
    f"{config.compiler} -x c++ %s -L{config.build} -lomp -o %t && %t")))
""",
    RUNTIME: """int omp_get_max_threads() {
  const char Unlimited = -1;
  return Unlimited < 0 ? 4 : 0;
}
""",
    RUNTIME_TEST: """// RUN: %libomp-compile-and-run
int omp_get_max_threads();
int main() { return omp_get_max_threads() != 4; }
"""}
PROJECTS = """if(clang IN_LIST LLVM_ENABLE_PROJECTS)
  add_subdirectory(../clang tools/clang)
endif()
if(LLVM_ENABLE_RUNTIMES)
  add_custom_target(check-openmp
    COMMAND ${CMAKE_COMMAND} -E rm -rf runtimes
    COMMAND ${CMAKE_COMMAND} -G Ninja -S ${CMAKE_SOURCE_DIR}/../runtimes -B runtimes
      -DLLVM_ENABLE_RUNTIMES=openmp -DCMAKE_CXX_COMPILER=${CMAKE_BINARY_DIR}/bin/clang++
    COMMAND ninja -C runtimes check-openmp
    DEPENDS clang USES_TERMINAL)
endif()
"""


def add_projects(history: History) -> str:
    for path, text in FILES.items():
        history.write(path, text)
    history.write("llvm/CMakeLists.txt", history.read("llvm/CMakeLists.txt") + PROJECTS)
    return history.commit("Add Clang and OpenMP")


def miscompile(history: History) -> str:
    """Breaks whatever Clang compiles that needs a signed char."""
    history.replace(DRIVER, "-fsigned-char", "-funsigned-char")
    return history.commit("[Driver] Make char unsigned")
