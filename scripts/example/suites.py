"""Miniature lit suites: one that no rule has, Flang's with its modules, and libc's of programs."""
from .history import History
from .projects import FILES as PROJECT_FILES

LIT = "${CMAKE_BINARY_DIR}/bin/llvm-lit"
GREETER = "llvm/utils/greet/greet.sh"
GREETING_TEST = "llvm/utils/greet/tests/hello.test"
FLANG = "flang/flang.sh"
FLANG_TEST = "flang/test/kinds.f90"
ABS = "libc/src/stdlib/abs.cpp"
ABS_PROGRAM = "libc.test.src.stdlib.abs_test.__unit__.__build__"


def script(target: str, source: str, output: str) -> str:
    """A target that copies a file of its folder into the build."""
    return f"""add_custom_command(OUTPUT ${{CMAKE_BINARY_DIR}}/{output} DEPENDS {source}
  COMMAND install -D ${{CMAKE_CURRENT_SOURCE_DIR}}/{source} ${{CMAKE_BINARY_DIR}}/{output})
add_custom_target({target} DEPENDS ${{CMAKE_BINARY_DIR}}/{output})
"""


def suite(folder: str, name: str, suffix: str, more: str = "") -> dict[str, str]:
    return {f"{folder}/lit.site.cfg.py.in": f"""config.build = "@CMAKE_BINARY_DIR@"
config.test_exec_root = "@CMAKE_CURRENT_BINARY_DIR@"
lit_config.load_config(config, "@CMAKE_SOURCE_DIR@/../{folder}/lit.cfg.py")
""", f"{folder}/lit.cfg.py": f"""import os
import lit.formats

config.name = "{name}"
config.test_format = lit.formats.ShTest()
config.suffixes = ["{suffix}"]
config.test_source_root = os.path.dirname(__file__)
config.environment["PATH"] = config.build + "/bin" + os.pathsep + os.environ["PATH"]
{more}"""}


def add(history: History, files: dict[str, str], cmake: str, subject: str) -> str:
    for path, text in files.items():
        history.write(path, text)
    history.write("llvm/CMakeLists.txt", history.read("llvm/CMakeLists.txt") + cmake)
    return history.commit(subject)


def add_greeter(history: History, words: str = script("words", "word", "share/word.txt")) -> str:
    """Its tool reads a file that only the suite's target depends on, and never names it."""
    return add(history, {
        **suite("llvm/utils/greet/tests", "Greeter", ".test"),
        GREETER: """#!/bin/sh
word=$(cat "$(dirname "$0")/../share/word.txt" 2>/dev/null)
echo "word: $word"
echo "to: world"
""",
        "llvm/utils/greet/word": "hello\n",
        GREETING_TEST: "RUN: greet | FileCheck %s\nCHECK: word: hello\nCHECK: to: world\n",
        "llvm/utils/greet/CMakeLists.txt": (
            script("greet", "greet.sh", "bin/greet") + words
            + f"""configure_file(tests/lit.site.cfg.py.in lit.site.cfg.py @ONLY)
add_custom_target(check-greet {LIT} -sv ${{CMAKE_CURRENT_BINARY_DIR}} USES_TERMINAL)
add_dependencies(check-greet greet words FileCheck)
""")}, "add_subdirectory(utils/greet)\n", "Add a greeter")


def add_flang(history: History) -> str:
    """As in LLVM 23, a runtime makes the modules, and lit skips the tests without them."""
    return add(history, {
        **suite("flang/test", "Flang", ".f90", """\
config.substitutions.append(("%flang", "flang"))
if not os.path.exists(config.build + "/finclude/kinds.mod"):
    config.limit_to_features.add("module-independent")
"""),
        FLANG: '#!/bin/sh\nsed s/kind/KIND/ "$(dirname "$0")/../finclude/kinds.mod"\n',
        FLANG_TEST: "! RUN: %flang %s | FileCheck %s\n! CHECK: KIND=4\n",
        "flang/CMakeLists.txt": script("flang", "flang.sh", "bin/flang") + """\
configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
""",
        "flang-rt/lib/kinds.f90": "kind=4\n",
        "flang-rt/CMakeLists.txt": script("flang-rt-mod", "lib/kinds.f90", "finclude/kinds.mod")},
        """if(flang IN_LIST LLVM_ENABLE_PROJECTS)
  add_subdirectory(../flang tools/flang)
endif()
if(flang-rt IN_LIST LLVM_ENABLE_RUNTIMES)
  add_subdirectory(../flang-rt runtimes/flang-rt)
endif()
""", "Add Flang")


def add_libc(history: History) -> str:
    """As in LLVM 23, lit finds each test as a program in the build."""
    return add(history, {
        "runtimes/CMakeLists.txt": PROJECT_FILES["runtimes/CMakeLists.txt"],
        ABS: "int absolute(int X) { return X < 0 ? -X : X; }\n",
        "libc/CMakeLists.txt": f"""include(../llvm/cmake/InstalledLit.cmake)
configure_file(../llvm/test/llvm-lit.in {LIT} @ONLY)
configure_file(test/lit.site.cfg.py.in test/lit.site.cfg.py @ONLY)
add_subdirectory(test/src/stdlib)
add_custom_target(check-libc {LIT} -sv test DEPENDS {ABS_PROGRAM} USES_TERMINAL)
""",
        "libc/test/lit.site.cfg.py.in": """import lit.formats

config.name = "libc"
config.test_format = lit.formats.ExecutableTest()
config.suffixes = [".__build__"]
config.test_exec_root = "@CMAKE_CURRENT_BINARY_DIR@/test"
config.test_source_root = config.test_exec_root
""",
        "libc/test/src/stdlib/CMakeLists.txt":
            f"add_executable({ABS_PROGRAM} abs_test.cpp ../../../src/stdlib/abs.cpp)\n",
        "libc/test/src/stdlib/abs_test.cpp": r"""#include <stdio.h>

int absolute(int X);

int main() {
  puts("[ RUN      ] LlvmLibcAbsTest.Negative");
  if (absolute(-3) == 3)
    return 0;
  printf("%s:%d: FAILURE\n      Expected: absolute(-3)\n", __FILE__, __LINE__);
  puts("[  FAILED  ] LlvmLibcAbsTest.Negative");
  return 1;
}
"""}, "", "Add libc")
