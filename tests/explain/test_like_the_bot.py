"""Failures that show only on some bots, each settled by the experiment for its cause."""
import os
import subprocess

from example.stories import COMBINER, DOUBLING_TEST, fold_only_if
from harness import CORE, Story

ANALYSIS = "llvm/lib/Analysis/CMakeLists.txt"


class LikeTheBot(Story):
    def surrounded(self, plant):
        self.history.add_harmless(2)
        guilty = plant()
        self.history.add_harmless(2)
        return guilty

    def test_unsigned_char_on_aarch64_is_tried_because_of_the_builders_name(self):
        guilty = self.surrounded(lambda: fold_only_if(self.history, "char(-1) < 0"))
        log = self.failure_log("-DCMAKE_CXX_FLAGS=-funsigned-char")
        log.write_text("LLVM Buildbot has detected a new failure on builder `clang-aarch64-quick` "
                       "running on `worker` while building `llvm`.\n"
                       "+ cmake ../llvm -DCMAKE_CXX_FLAGS=-mcpu=cortex-a53\n" + log.read_text())
        verdict = self.bisect(log, "--narrow", "never")
        self.assert_found(verdict, guilty, cause="platform")
        self.assertIn("aarch64-linux-gnu", verdict["why"])

    def test_a_short_long_and_the_order_of_bytes(self):
        for host, condition in (("arm", "sizeof(long) == 8"),
                                ("s390x", '*(const short *)"\\1" == 1')):
            with self.subTest(host):
                self.history.git("reset", "--quiet", "--hard", self.good)
                guilty = fold_only_if(self.history, condition)
                verdict = self.bisect("--test", DOUBLING_TEST, "--host", host, "--narrow", "never")
                self.assert_found(verdict, guilty, cause="platform")
        self.assert_refused(["bisect", "--good", self.good, "--test", DOUBLING_TEST,
                             "--host", "vax"], "--host vax", "aarch64-linux-gnu")

    def test_output_that_follows_an_address(self):
        guilty = self.surrounded(lambda: fold_only_if(
            self.history, "__builtin_parityl((unsigned long)&Opcode >> 12)"))
        verdict = self.bisect("--test", DOUBLING_TEST, "--narrow", "never")
        self.assert_found(verdict, guilty, cause="nondeterminism")
        self.assertRegex(verdict["diff"], r"(?s)-.*shl.*\+.*mul")

    def test_a_check_not_that_matches_the_bots_folder(self):
        self.history.replace(CORE, "  return M;",
                             '  std::printf("; From %s\\n", Path);\n  return M;')
        self.good = self.history.commit("[IR] Name the input")

        def add_check():
            self.history.replace(DOUBLING_TEST, "; CHECK:", "; CHECK-NOT: mul\n; CHECK:")
            return self.history.commit("[InstCombine] Check that no mul is left")
        guilty = self.surrounded(add_check)
        own = self.history.root
        self.history.root = self.folder / "multi-arch-bot" / "llvm-project"
        self.history.root.parent.mkdir()
        own.rename(self.history.root)
        log = self.failure_log()
        self.history.root = self.history.root.rename(own)
        verdict = self.bisect(log)
        self.assert_found(verdict, guilty, cause="fragile-path")
        self.assertIn("multi-arch-bot", verdict["why"])

    def test_a_test_that_writes_beside_itself(self):
        def write_beside():
            self.history.replace(DOUBLING_TEST, "; RUN:", "; RUN: opt %s > %s.out\n; RUN:")
            return self.history.commit("[InstCombine] Keep the output")
        guilty = self.surrounded(write_beside)
        log = self.folder / "failure.log"
        build = self.folder / "build-bot"
        self.history.build_log(build)
        self.history.git("clean", "--quiet", "--force")
        folder = (self.history.root / DOUBLING_TEST).parent
        folder.chmod(0o555)
        # root writes wherever it likes, unless it gives that up.
        limited = ["setpriv", "--bounding-set=-dac_override"] if os.getuid() == 0 else []
        log.write_bytes(subprocess.run([*limited, build / "bin/llvm-lit", "-v", folder],
                                       capture_output=True).stdout)
        folder.chmod(0o755)
        self.assert_found(self.bisect(log), guilty, cause="writes-to-source")

    def test_a_generated_header_that_nothing_waits_for(self):
        self.history.write(ANALYSIS, self.history.read(ANALYSIS) + (
            "add_custom_command(OUTPUT Limits.inc COMMAND ${CMAKE_COMMAND} -E touch Limits.inc)\n"
            "add_custom_target(limits_gen DEPENDS Limits.inc)\n"
            "add_dependencies(LLVMAnalysis limits_gen)\n"))
        self.history.replace("llvm/CMakeLists.txt", "include_directories(include)",
                             "include_directories(include ${CMAKE_BINARY_DIR}/lib/Analysis)")
        self.good = self.history.commit("[Analysis] Generate the limits")

        def include_it():
            self.history.replace(COMBINER, "#define", '#include "Limits.inc"\n#define')
            return self.history.commit("[InstCombine] Use the limits")
        guilty = self.surrounded(include_it)
        build = self.folder / "build-bot"
        subprocess.run(f"(cmake -G Ninja -S llvm -B {build} && ninja -C {build} LLVMInstCombine) "
                       "> ../failure.log", shell=True, cwd=self.history.root)
        verdict = self.bisect(self.folder / "failure.log")
        self.assert_found(verdict, guilty, cause="missing-build-dependency")
        self.assertIn("add_dependencies(LLVMInstCombine limits_gen)", self.apply_patch(verdict))

    def test_the_one_setting_that_matters(self):
        self.history.replace("llvm/CMakeLists.txt", "include_directories(include)",
                             "include_directories(include)\n"
                             "add_definitions(-DCHECKS=$<BOOL:${LLVM_ENABLE_EXPENSIVE_CHECKS}>)")
        self.good = self.history.commit("Add expensive checks")
        guilty = self.surrounded(lambda: fold_only_if(self.history, "!CHECKS"))
        settings = ["-DLLVM_ENABLE_ASSERTIONS=ON", "-DLLVM_ENABLE_THREADS=OFF",
                    "-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON", "-DLLVM_ENABLE_RTTI=ON"]
        log = self.failure_log(*settings)
        log.write_text(f"+ cmake -G Ninja ../llvm {' '.join(settings)}\n" + log.read_text())
        self.assert_found(self.bisect(log, "--explain"), guilty, cause="configuration",
                          settings=["-DLLVM_ENABLE_EXPENSIVE_CHECKS=ON"])

    def test_what_was_tried_is_said_when_nothing_shows_it(self):
        guilty = fold_only_if(self.history, "false")
        log = self.failure_log()
        self.history.git("reset", "--quiet", "--hard", f"{guilty}~")
        self.history.add_harmless(1)
        log.write_text("LLVM Buildbot has detected a new failure on builder `llvm-clang-win` "
                       "running on `worker` while building `llvm`.\n" + log.read_text())
        verdict = self.bisect(log, status=1)
        self.assertEqual(verdict["status"], "not-reproduced")
        self.assertRegex(" ".join(verdict["notes"]), "Windows.*read-only checkout")
