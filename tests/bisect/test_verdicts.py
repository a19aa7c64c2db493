"""Histories in which plain bisection names the wrong commit, or one when nobody did it."""
from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import ATTRIBUTOR, ATTRIBUTOR_TEST, CORE, Story

TEST = ("--test", SPLIT_TEST)


class NobodyDidIt(Story):
    def make_flaky(self):
        """Every third split goes wrong. The count is outside the build, so the test repeats."""
        self.history.replace(SPLITTER, "std::vector<size_t> Costs(Parts);", f"""
            std::vector<size_t> Costs(Parts);
            FILE *Count = std::fopen("{self.folder}/count", "a");
            std::fputc('x', Count);
            Costs[0] = std::ftell(Count) % 3 == 0 ? 99 : 0;
            std::fclose(Count);""")
        return self.history.commit("[AMDGPU] Split on a thread")

    def test_flaky_at_both_ends(self):
        self.good = self.make_flaky()
        self.history.add_harmless(6)
        verdict = self.bisect(*TEST)
        self.assertEqual((verdict["status"], verdict["commits"]), ("flaky", []))
        self.assertAlmostEqual(verdict["failure_rate"], 1 / 3, delta=0.12)

    def test_a_commit_that_makes_it_flaky_is_found(self):
        self.history.add_harmless(2)
        guilty = self.make_flaky()
        self.history.add_harmless(2)
        verdict = self.bisect(*TEST)
        self.assert_found(verdict, guilty, proof="boundary")
        self.assertGreaterEqual(verdict["confidence"], 0.99)

    def test_already_failing_and_extend(self):
        guilty = break_splitting(self.history)
        self.good = self.history.add_harmless(7)[-1]
        self.history.add_harmless(3)
        verdict = self.bisect(*TEST)
        self.assertEqual((verdict["status"], verdict["commits"]), ("already-failing", []))
        self.assert_found(self.bisect(*TEST, "--extend"), guilty)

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

    def test_an_unsupported_test_has_not_passed(self):
        self.history.replace(SPLIT_TEST, "; RUN", "; REQUIRES: a-gpu\n; RUN")
        self.good = self.history.commit("Disable the test")
        break_splitting(self.history)
        self.history.replace(SPLIT_TEST, "; REQUIRES: a-gpu\n", "")
        self.history.commit("Enable the test")
        self.assertEqual(self.bisect(*TEST, status=1)["status"], "ambiguous")


class AwkwardRanges(Story):
    def test_an_unrelated_failure_of_the_same_test_earlier(self):
        self.history.replace(CORE, 'if (!In) {', 'if (In) {')
        self.history.commit("[IR] Check the file")
        self.history.add_harmless(5)
        self.history.replace(CORE, 'if (In) {', 'if (!In) {')
        self.history.commit("[IR] Check it properly")
        guilty = break_splitting(self.history)
        self.history.add_harmless(1)
        self.assert_found(self.bisect(*TEST, "--proof", "boundary"), guilty)

    def test_a_culprit_inside_a_broken_build(self):
        stretch = [self.break_build(), break_splitting(self.history), self.mend_build()]
        self.history.add_harmless(2)
        verdict = self.bisect(*TEST, "--proof", "boundary", status=1)
        self.assertEqual((verdict["status"], verdict["commits"]), ("ambiguous", stretch))
        self.assert_found(self.bisect(*TEST), stretch[1], proof="revert")

    def test_a_test_added_and_later_broken(self):
        text = self.history.read(SPLIT_TEST)
        self.history.git("rm", "--quiet", SPLIT_TEST)
        self.good = self.history.commit("Remove the test")
        self.history.add_harmless(2)
        self.history.write(SPLIT_TEST, text)
        self.history.commit("Add the test")
        self.history.add_harmless(1)
        guilty = break_splitting(self.history)
        self.assert_found(self.bisect(*TEST), guilty)

    def test_a_test_edited_and_renamed_after_the_culprit(self):
        guilty = break_splitting(self.history)
        self.history.replace(SPLIT_TEST, "; CHECK0:", "; A comment.\n\n; CHECK0:")
        self.history.commit("Explain the test")
        renamed = SPLIT_TEST.replace("kernels", "balance")
        self.history.git("mv", SPLIT_TEST, renamed)
        self.history.commit("Rename the test")
        self.assert_found(self.bisect("--test", renamed, "--proof", "boundary"), guilty)

    def test_a_test_removed_while_the_culprit_landed(self):
        text = self.history.read(SPLIT_TEST)
        self.history.git("rm", "--quiet", SPLIT_TEST)
        gap = [self.history.commit("Remove the test"), break_splitting(self.history)]
        self.history.write(SPLIT_TEST, text)
        gap.append(self.history.commit("Restore the test"))
        verdict = self.bisect(*TEST, status=1)
        self.assertEqual((verdict["status"], verdict["commits"]), ("ambiguous", gap))

    def test_a_revert_and_a_reland(self):
        first = break_splitting(self.history)
        self.history.add_harmless(5)
        self.history.revert(first)
        reland = break_splitting(self.history)
        self.history.add_harmless(2)
        for proof in ("any", "boundary"):
            self.assert_found(self.bisect(*TEST, "--proof", proof), reland)

    def test_a_fault_that_is_undone_without_a_word_and_comes_back_by_another_commit(self):
        earlier = self.break_attributor("[AMDGPU] Shorten amdgpu-no-workitem-id-x")
        self.history.add_harmless(5)
        self.history.replace(ATTRIBUTOR, "no-item-x", "no-workitem-id-x")
        self.history.commit("Keep the old name for now")
        self.history.replace(CORE, "F.Header.c_str()", "F.Header.substr(0, 40).c_str()")
        guilty = self.history.commit("[IR] Tidy up")
        verdict = self.bisect("--test", ATTRIBUTOR_TEST, "--proof", "boundary")
        self.assert_found(verdict, guilty)
        self.assertIn(earlier[:12], " ".join(verdict["notes"]))

    def test_a_merge_that_brings_the_fault_and_a_later_revert(self):
        self.history.git("checkout", "--quiet", "-b", "topic")
        inside = self.break_attributor()
        self.history.git("checkout", "--quiet", "main")
        self.history.add_constant(CORE)
        self.history.commit("[IR] Add a limit")
        self.history.git("merge", "--quiet", "--no-ff", "--no-edit", "topic")
        merge = self.history.head()
        verdict = self.bisect("--test", ATTRIBUTOR_TEST)
        self.assert_found(verdict, merge)
        self.assertIn(f"--bad {inside[:12]}", verdict["notes"][0])

        revert = self.history.revert(inside)
        verdict = self.bisect("--test", ATTRIBUTOR_TEST, "--bad", inside)
        self.assert_found(verdict, inside, notes=[f"It has since been reverted by {revert[:12]}."])

    def test_a_changed_default_of_a_cached_option(self):
        self.history.replace("llvm/CMakeLists.txt", "foreach(library", """
            option(LLVM_LAST_PART "Prefer the last part" OFF)
            add_compile_definitions(LAST=$<BOOL:${LLVM_LAST_PART}>)
            foreach(library""")
        self.history.replace(SPLITTER, "< Costs[Cheapest]", "< Costs[Cheapest] + LAST")
        self.good = self.history.commit("Add an option")
        self.history.replace("llvm/CMakeLists.txt", 'last part" OFF', 'last part" ON')
        guilty = self.history.commit("Turn the option on")
        self.assert_found(self.bisect(*TEST), guilty)


class OtherKindsOfFailure(Story):
    def test_a_compile_error(self):
        self.history.add_harmless(3)
        guilty = self.break_build()
        self.history.add_harmless(3)
        self.assert_found(self.bisect(self.failure_log()), guilty)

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

    def test_a_hang(self):
        self.history.replace(SPLITTER, "#define DEBUG", "#include <unistd.h>\n#define DEBUG")
        self.history.replace(SPLITTER, "return Result;", "pause();\nreturn Result;")
        guilty = self.history.commit("[AMDGPU] Wait for the parts")
        log = self.folder / "hang.log"
        log.write_text("TIMEOUT: LLVM :: tools/llvm-split/AMDGPU/kernels.ll (1 of 9)\n")
        self.assert_found(self.bisect(log, "--test-timeout", "5"), guilty)

    def test_a_unit_test(self):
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
        self.history.add_constant(SPLITTER)
        self.history.commit("[AMDGPU] Add a limit")
        log = self.folder / "unit.log"
        log.write_text("Failed Tests (1):\n  LLVM-Unit :: IR/./IRTests/Text/Finds\n")
        self.assert_found(self.bisect(log), guilty)
