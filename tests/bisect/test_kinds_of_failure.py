"""Each kind of failure, from its log to its commit. HistoriesTest.cpp has the awkward ranges."""
from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import CORE, Story, started_for


class KindsOfFailure(Story):
    def test_a_compile_error(self):
        self.history.add_harmless(3)
        guilty = self.break_build()
        self.history.add_harmless(3)
        self.assert_found(self.bisect(self.failure_log()), guilty)

    def test_a_compile_error_whose_file_then_moves_to_another_library(self):
        guilty = self.break_build()
        self.history.git("mv", CORE, "llvm/lib/IRPrinter/Reader.cpp")
        self.history.write("llvm/lib/IR/Empty.cpp", "")
        self.history.replace("llvm/lib/IR/CMakeLists.txt", "Module.cpp", "Empty.cpp")
        self.history.replace("llvm/lib/IRPrinter/CMakeLists.txt", ".cpp", ".cpp Reader.cpp")
        self.history.commit("[IR] Move the reader")
        self.assert_found(self.bisect(self.failure_log(), "--proof", "boundary"), guilty)

    def test_a_configure_error(self):
        self.history.add_harmless(2)
        self.history.replace("llvm/lib/IR/CMakeLists.txt", "Module.cpp", "Module.cpp Missing.cpp")
        guilty = self.history.commit("[IR] List a file")
        self.history.add_harmless(1)
        self.assert_found(self.bisect(self.failure_log()), guilty)

    def test_a_crash(self):
        self.history.replace(SPLITTER, "#define DEBUG", "#include <cassert>\n#define DEBUG")
        self.history.replace(SPLITTER, "return Result;", "assert(Costs[1] == 0);\nreturn Result;")
        guilty = self.history.commit("[AMDGPU] Check the costs")
        self.history.add_harmless(2)
        self.assert_found(self.bisect(self.failure_log()), guilty)

    def test_without_a_log_the_crash_that_shows_orders_the_files_and_the_suspects(self):
        self.history.add_constant(SPLITTER)
        self.history.commit("[AMDGPU] Prepare module splitting for limits")
        self.history.write(CORE, self.history.read(CORE) + "#include <cassert>\n"
                           "static const int Checked = (assert(!\"checked\"), 0);\n")
        guilty = self.history.commit("Check something")
        self.history.add_harmless(2)
        [failure] = self.report("bisect", "--good", self.good, "--test", SPLIT_TEST)["failures"]
        self.assert_found(failure["verdict"], guilty)
        self.assertEqual(failure["implementation"][0]["path"], CORE)
        self.assertEqual(failure["suspects"][0]["commit"], guilty)

    def test_a_run_is_never_bad_before_the_bots_limit(self):
        self.history.write("llvm/test/Other/slow.ll", "; RUN: opt %s\n; RUN: sleep 3\n")
        self.history.commit("[test] Add a slow test")
        log = self.folder / "hang.log"

        def probe(limit, *more, status):
            log.write_text(
                f"TIMEOUT: LLVM :: Other/slow.ll (1 of 9)\n{'*' * 20} TEST 'LLVM :: Other/slow.ll' "
                f"FAILED {'*' * 20}\nExit Code: -9\nTimeout: Reached timeout of {limit} seconds\n"
                f"\n{'*' * 20}\n")
            return self.culprit("probe", log, *more, status=status).stderr
        self.assertIn("before the bot's limit", probe(1200, "--test-timeout", "1", status=125))
        probe(1200, status=0)
        probe(1, status=1)

    def test_a_hang(self):
        self.history.replace(SPLITTER, "#define DEBUG", "#include <unistd.h>\n#define DEBUG")
        hung = self.folder / "hung"
        self.history.replace(SPLITTER, "return Result;",
                             f'std::fopen("{hung}", "w");\npause();\nreturn Result;')
        guilty = self.history.commit("[AMDGPU] Wait for the parts")
        log = self.folder / "hang.log"
        log.write_text("TIMEOUT: LLVM :: tools/llvm-split/AMDGPU/kernels.ll (1 of 9)\n")
        # Under load a healthy run may time out too, which costs more runs but not the verdict.
        verdict = self.bisect(log, "--test-timeout", "3")
        self.assert_found(verdict, guilty)
        self.assertTrue(hung.exists())
        failing = verdict["control"][1]
        self.assertGreaterEqual(failing["test_seconds"], 3 * failing["runs"])
        self.assertEqual(started_for(self.folder), [])

    def test_a_unit_test_whose_suite_and_program_are_renamed_after_the_culprit(self):
        self.history.write("llvm/unittests/IR/CMakeLists.txt",
                           "add_executable(IRTests Test.cpp)\n"
                           "target_link_libraries(IRTests LLVMCore gtest gtest_main)\n")
        self.history.write("llvm/unittests/IR/Test.cpp",
                           '#include "llvm/IR/Module.h"\n#include <gtest/gtest.h>\n'
                           'TEST(Text, Finds) { EXPECT_TRUE(llvm::contains("ab", "b")); }\n')
        self.history.replace("llvm/CMakeLists.txt", "add_subdirectory(test)",
                             "add_subdirectory(test)\nadd_subdirectory(unittests/IR)")
        self.good = self.history.commit("Add a unit test")
        self.history.replace(CORE, "!= std::string::npos", "== 0")
        guilty = self.history.commit("[IR] Search faster")
        self.history.replace("llvm/unittests/IR/Test.cpp", "TEST(Text", "TEST(Strings")
        self.history.commit("Rename the suite")
        for _ in range(2):
            self.history.replace("llvm/unittests/IR/CMakeLists.txt", "IRTests", "CoreTests")
        self.history.commit("Rename the program")
        log = self.folder / "unit.log"
        log.write_text("Failed Tests (1):\n  LLVM-Unit :: IR/./CoreTests/Strings/Finds\n")
        self.assert_found(self.bisect(log), guilty)

    def test_a_single_innocent_commit_is_cleared_and_the_host_compared(self):
        break_splitting(self.history)
        log = self.failure_log()
        log.write_text("LLVM Buildbot has detected a new failure on builder `clang-arm-win` "
                       "running on `w` while building `llvm`\n" + log.read_text())
        self.history.git("reset", "--quiet", "--hard", self.good)
        self.history.add_harmless(1)
        verdict = self.bisect(log, status=1)
        self.assertEqual((verdict["status"], verdict["commits"]), ("not-reproduced", []))
        self.assertIn("Windows", " ".join(verdict["notes"]))
