"""The `reproduce` command of a report, pasted into a shell in a checkout of the bad commit."""
import shutil
import subprocess

from example.projects import RUNTIME, add_projects, miscompile
from example.stories import SPLITTER, break_splitting, fold_only_if
from harness import CORE, Story, snapshot

UNIT_TEST = """#include <gtest/gtest.h>
TEST(Limits, AreSmall) { EXPECT_LT(9, 8); }
"""


class Reproduce(Story):
    def paste(self, log, *settings):
        """The command fails, and its output has the failure of the log."""
        if settings:
            log.write_text(f"+ cmake -G Ninja ../llvm {' '.join(settings)}\n" + log.read_text())
        failure = self.report("triage", log)["failures"][0]
        pasted = subprocess.run(["sh", "-c", failure["reproduce"]], cwd=self.history.root,
                                text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.assertNotEqual(pasted.returncode, 0)
        again = self.report("triage", "-", stdin=pasted.stdout)["failures"][0]
        same = ("kind", "test", "message") if failure["kind"] != "exit-code" else ("kind", "test")
        self.assertEqual([again.get(name) for name in same], [failure.get(name) for name in same],
                         failure["reproduce"] + "\n" + pasted.stdout)
        self.history.git("clean", "--quiet", "-dxf")
        self.history.git("reset", "--quiet", "--hard", self.good)
        return failure["kind"]

    def run_bot(self, script):
        log = self.folder / "failure.log"
        (self.folder / "bot").mkdir(exist_ok=True)
        with log.open("w") as out:
            subprocess.run(["bash", "-xec", script], cwd=self.folder / "bot", stdout=out,
                           stderr=out)
        shutil.rmtree(self.folder / "bot")
        return log

    def test_lit_tests(self):
        break_splitting(self.history)
        self.assertEqual(self.paste(self.failure_log()), "filecheck")
        self.history.replace(SPLITTER, "return Result;", "__builtin_trap();\nreturn Result;")
        self.history.commit("[AMDGPU] Stop early")
        self.assertEqual(self.paste(self.failure_log()), "crash")

    def test_a_build_of_the_users_is_left_alone(self):
        break_splitting(self.history)
        log = self.failure_log()
        build = self.history.root / "build"
        self.history.build_log(build, ["-DLLVM_TARGETS_TO_BUILD=X86"])
        before = snapshot(build)
        subprocess.run(self.report("triage", log)["failures"][0]["reproduce"], shell=True,
                       cwd=self.history.root, capture_output=True)
        self.assertEqual(snapshot(build), before)

    def test_probe_cleans_no_build_of_a_runtime_and_touches_none_beside_it(self):
        add_projects(self.history)
        self.history.replace(RUNTIME, "4", "3")
        self.history.commit("[OpenMP] Use fewer threads")
        log = self.run_bot(
            "cmake -G Ninja ../src/llvm -B . -DLLVM_ENABLE_PROJECTS=clang "
            "-DLLVM_ENABLE_RUNTIMES=openmp; ninja check-openmp")
        beside = self.folder / "build-stage1"
        self.history.build_log(beside, ["-DLLVM_TARGETS_TO_BUILD=X86"])
        before = snapshot(beside)
        (self.folder / "clang++").symlink_to(shutil.which("c++"))
        for source, setting, kept in (("llvm", "-DLLVM_ENABLE_PROJECTS=clang", "bin/opt"),
                                      ("runtimes", "-DLLVM_ENABLE_RUNTIMES=openmp", "build.ninja")):
            build = self.folder / "build"
            shutil.rmtree(build, ignore_errors=True)
            subprocess.run(f"cmake -G Ninja {self.history.root / source} -B {build} {setting} "
                           f"-DCMAKE_CXX_COMPILER={self.folder}/clang++ && ninja -C {build}",
                           shell=True, check=True, capture_output=True)
            files = [build / "CMakeCache.txt", build / kept, *build.rglob("*.o")]
            times = [file.stat().st_mtime_ns for file in files]
            try:
                self.culprit("probe", log, "--build-dir", build, status=1)
            finally:
                self.assertEqual(([file.exists() and file.stat().st_mtime_ns for file in files],
                                  snapshot(beside) == before), (times, True))

    def test_build_failures(self):
        self.break_build()
        self.assertEqual(self.paste(self.failure_log()), "compile")
        self.history.replace(CORE, "llvm::writeModule", "writeModule")
        self.history.commit("[IR] Drop a qualifier")
        self.assertEqual(self.paste(self.failure_log(), "-DLLVM_TARGETS_TO_BUILD=ARM"), "link")
        self.history.replace("llvm/lib/IR/CMakeLists.txt", "add_llvm_component", "add_component")
        self.history.commit("[IR] Shorten a name")
        self.assertEqual(self.paste(self.failure_log(), "-DLLVM_TARGETS_TO_BUILD=ARM"), "configure")

    def test_a_unit_test(self):
        self.history.write("llvm/unittests/IR/LimitsTest.cpp", UNIT_TEST)
        self.history.write("llvm/unittests/IR/CMakeLists.txt", (
            "add_executable(IRTests LimitsTest.cpp)\n"
            "target_link_libraries(IRTests gtest gtest_main)\n"
            "set_target_properties(IRTests PROPERTIES RUNTIME_OUTPUT_DIRECTORY .)\n"))
        self.history.replace("llvm/CMakeLists.txt", "add_subdirectory(test)",
                             "add_subdirectory(test)\nadd_subdirectory(unittests/IR)")
        self.history.commit("[IR] Test the limits")
        log = self.folder / "failure.log"
        log.write_text("FAIL: LLVM-Unit :: IR/./IRTests/Limits/AreSmall (1 of 1)\n")
        command = self.report("triage", log)["failures"][0]["reproduce"]
        pasted = subprocess.run(command, shell=True, cwd=self.history.root, capture_output=True)
        self.assertIn(b"[  FAILED  ] Limits.AreSmall", pasted.stdout, command)

    def test_a_runtime_and_a_second_stage(self):
        self.good = add_projects(self.history)
        self.history.replace(RUNTIME, "4", "3")
        self.history.commit("[OpenMP] Use fewer threads")
        first = "cmake -G Ninja ../src/llvm -B stage1 -DLLVM_ENABLE_PROJECTS=clang"
        self.paste(self.run_bot(
            f"{first} -DLLVM_ENABLE_RUNTIMES=openmp; ninja -C stage1 check-openmp"))
        fold_only_if(self.history, "char(-1) < 0")
        miscompile(self.history)
        self.paste(self.run_bot(
            f"{first}; ninja -C stage1 clang; cmake -G Ninja ../src/llvm -B stage2 "
            "-DLLVM_TARGETS_TO_BUILD=X86 -DCMAKE_CXX_COMPILER=$PWD/stage1/bin/clang++; "
            "ninja -C stage2 check-llvm"))
