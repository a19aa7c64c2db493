"""What keeps the number of builds down. These count builds, and time nothing."""
import shutil

from example.history import History
from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import ATTRIBUTOR_TEST, CORE, Story

TEST = ("--test", SPLIT_TEST)


class FewBuilds(Story):
    def test_64_commits_take_at_most_5_builds_on_average(self):
        builds = []
        for seed, position in enumerate((7, 30, 58, 19, 44, 51)):
            self.history = History(self.folder / f"history-{seed}", seed)
            self.good = self.history.head()
            self.history.add_harmless(position - 1)
            if seed % 3 == 2:  # the ranking favours the decoy, and does not expect the IR printer
                self.history.replace(CORE, "Line.rfind(\"define\", 0) == 0", "Line == \"define\"")
                guilty = self.history.commit("[IR] Compare whole lines (NFC)")
                self.history.add_constant(SPLITTER)
                self.history.commit("[AMDGPU] Limit the kernels of a split")
            else:
                guilty = break_splitting(self.history)
                self.history.add_harmless(1)
            self.history.add_harmless(63 - position)
            verdict = self.bisect(*TEST)
            self.assert_found(verdict, guilty)
            builds.append(verdict["builds"])
        print(f"builds for each range: {builds}")
        self.assertLessEqual(sum(builds) / len(builds), 5)

    def test_after_an_innocent_favourite_comes_the_other_commit_that_the_test_runs(self):
        self.history.replace(SPLITTER, "return Result;", "Result.shrink_to_fit();\nreturn Result;")
        self.history.commit("[AMDGPU] Free memory after splitting the kernels")
        self.history.add_harmless(20)
        self.history.replace(CORE, "Line.rfind(\"define\", 0) == 0", "Line == \"define\"")
        guilty = self.history.commit("[IR] Compare whole lines (NFC)")
        self.history.add_harmless(20)
        verdict = self.bisect(*TEST, "--narrow", "never")
        self.assert_found(verdict, guilty)
        # It takes three, and one more where the other commits happen to compile far faster.
        self.assertLessEqual(verdict["builds"], 4)

    def test_commits_that_cannot_matter_are_not_built(self):
        def add_irrelevant(count):
            for number in range(count):
                self.history.add_constant(("llvm/tools/llvm-size/llvm-size.cpp",
                                           "llvm/lib/Target/X86/X86ISelLowering.cpp")[number % 2])
                self.history.commit("Change what the test does not use")
        add_irrelevant(12)
        guilty = break_splitting(self.history)
        add_irrelevant(12)
        verdict = self.bisect(*TEST, "--proof", "boundary", "--narrow", "never")
        self.assert_found(verdict, guilty)
        self.assertEqual(len(verdict["probes"]), 3)
        self.assertEqual([side["build_seconds"] for side in verdict["control"]], [0, 0])

    def test_a_change_to_a_file_that_the_test_reads_is_found_with_no_build(self):
        checks = "llvm/test/tools/Inputs/kernels.txt"
        self.history.write(checks, "CHECK: @large\n")
        self.history.replace(SPLIT_TEST, "--check-prefix=CHECK0 %s", "%S/../../Inputs/kernels.txt")
        self.good = self.history.commit("Share the checks")
        self.history.write(checks, "CHECK: @huge\n")
        guilty = self.history.commit("Update the checks")
        self.history.write("llvm/docs/Checks.md", "Text")
        self.history.commit("Describe the checks")
        self.assert_found(self.bisect(*TEST), guilty, builds=1, cause="wrong-test")

    def test_the_cpp_edits_of_a_commit_that_changes_a_popular_header_are_reverted_alone(self):
        for number in range(30):
            self.history.write(f"llvm/lib/IR/User{number}.cpp", '#include "llvm/Popular.h"\n')
            self.history.replace("llvm/lib/IR/CMakeLists.txt", "  )", f"  User{number}.cpp\n  )")
        self.history.write("llvm/include/llvm/Popular.h", "")
        self.good = self.history.commit("Add users of a header")
        self.history.write("llvm/include/llvm/Popular.h", "extern int Limit;\n")
        guilty = break_splitting(self.history)
        self.history.add_harmless(2)
        verdict = self.bisect(*TEST)
        self.assert_found(verdict, guilty, proof="revert", builds=2)
        self.assertEqual(verdict["control"][0]["experiment"], "in its .cpp files")

    def test_a_later_macro_that_nothing_uses_is_not_built(self):
        header = "llvm/lib/Target/AMDGPU/AMDGPU.h"
        self.history.write("llvm/lib/IR/Unread.h", "enum { RESERVED };\n")
        self.history.add_harmless(2)
        guilty = break_splitting(self.history)
        self.history.write(header, self.history.read(header) + "#define RESERVED 1\n")
        self.history.commit("Reserve a macro")
        verdict = self.bisect(*TEST, "--narrow", "never")
        self.assert_found(verdict, guilty, proof="revert", builds=2)
        self.assertNotIn("later_unchecked", verdict)

    def test_a_good_end_that_is_known_to_fail_is_looked_at_first(self):
        break_splitting(self.history)
        middle = self.history.add_harmless(1)[0]
        self.bisect(*TEST)
        self.good = middle
        self.history.add_harmless(12)
        verdict = self.bisect(*TEST)
        self.assertEqual((verdict["status"], verdict["probes"][1]["commit"]),
                         ("already-failing", middle))

    def test_two_failures_share_their_builds(self):
        self.history.add_harmless(5)
        self.history.replace(SPLITTER, "Costs[Part] < Costs", "Costs[Part] <= Costs")
        guilty = self.break_attributor()
        self.history.add_harmless(5)
        failures = self.report("bisect", self.failure_log(), "--good", self.good,
                               "--proof", "boundary", "--narrow", "never")["failures"]
        self.assertEqual(len(failures), 2)
        self.assert_found(failures[0]["verdict"], guilty)
        self.assert_found(failures[1]["verdict"], guilty, builds=0)

    def test_a_dry_run_plans_and_builds_nothing(self):
        self.history.add_harmless(4)
        guilty = break_splitting(self.history)
        self.history.add_harmless(8)
        failure = self.report("bisect", *TEST, "--good", self.good, "--dry-run")["failures"][0]
        self.assertNotIn("verdict", failure)
        self.assertIn(f"without {guilty[:12]}", failure["plan"][2])
        self.assertIn("Estimated time", failure["plan"][3])
        self.assertEqual(list(self.work.glob("*/*/build-*")), [])


class ToolsTheUserHas(Story):
    def install(self, name):
        build = self.folder / "build-bot"
        self.history.build_log(build)
        shutil.copytree(build / "bin", self.folder / "store" / name / "bin", symlinks=True)
        return self.folder / "store" / name

    def test_prebuilt_tools_are_used_and_source_builds_fill_the_gaps(self):
        self.install(self.good)
        self.history.add_constant(CORE)
        self.history.commit("[IR] Add a limit")
        guilty = self.break_attributor()
        self.install(guilty)
        self.history.add_constant(CORE)
        self.install(self.history.commit("[IR] Add another limit"))
        command = f'cd {self.folder}/store/"$CULPRIT_COMMIT" && pwd #'
        self.assert_found(self.bisect("--test", ATTRIBUTOR_TEST, "--prebuilt", command), guilty,
                          proof="boundary", builds=2)  # the control builds both its sides

    def test_toolchains_are_bisected_with_no_repository(self):
        toolchains = [self.install("1"), self.install("2")]
        self.break_attributor()
        toolchains += [self.install("3"), self.install("4")]
        test = shutil.copy(self.history.root / ATTRIBUTOR_TEST, self.folder)
        report = self.report("bisect", "--test", test,
                             *(f"--toolchain={path}" for path in toolchains), cwd="/")
        verdict = report["failures"][0]["verdict"]
        self.assertEqual((verdict["status"], verdict["toolchains"]),
                         ("found", [str(toolchains[2])]))
