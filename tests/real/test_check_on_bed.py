"""Four of the five real reports could have been prevented by `culprit check`."""
import os
import time

from bed.stories import LIT_TOOLS, SPLIT_TESTS, SPLIT_TOOLS
from real import onbed, reports

SMALL_SOURCE = "llvm/lib/Analysis/DomConditionCache.cpp"


class CheckOnBed(onbed.BedStory):
    tests = (SPLIT_TESTS, reports.COMBINE_TESTS)

    def check(self, *arguments, status):
        start = time.monotonic()
        report = self.report("check", "--build-dir", self.bot.build, *arguments, status=status)
        print(f"{time.monotonic() - start:.0f} s: {report['summary']}", flush=True)
        return report

    def assert_caught(self, cause, base=None):
        """The harmless parent of the change is silent."""
        guilty = self.history.commit("Make the change")
        self.bot.log(["opt", *SPLIT_TOOLS, *LIT_TOOLS])
        arguments = ["--base", base or self.good]
        [failure] = self.check(*arguments, status=1)["failures"]
        self.assert_found(failure["verdict"], guilty, cause=cause)
        self.assertIn("patch", failure["verdict"])
        self.check("HEAD~", "--budget=0", *arguments, status=0)
        if "SHOW_REPORTS" in os.environ:
            print(self.culprit("check", "--build-dir", self.bot.build, *arguments, status=1).stdout)

    def add_harmless_parent(self):
        self.history.add_constant("llvm/lib/Target/AMDGPU/AMDGPUInstCombineIntrinsic.cpp")
        self.history.commit("[AMDGPU] Add a limit")

    def test_missing_requires(self):
        self.add_harmless_parent()
        self.history.write(reports.PIPELINE, reports.ATTRIBUTOR_TEST)
        self.assert_caught("missing-requires")

    def test_missing_link_dependency(self):
        self.add_harmless_parent()
        reports.print_each_part(self.history)
        self.assert_caught("missing-link-dependency")

    def test_stale_output(self):
        self.add_harmless_parent()
        reports.write_no_empty_parts(self.history)
        self.assert_caught("stale-output")

    def test_collision(self):
        reports.check_an_argument(self.history)
        base = self.history.commit("[AMDGPU] Test permlane64 of an argument")
        self.history.git("reset", "--quiet", "--hard", self.good)
        self.add_harmless_parent()
        reports.fold_arguments(self.history)
        self.assert_caught("collision", base)

    def test_a_test_that_the_change_does_not_edit(self):
        reports.check_an_argument(self.history)
        base = self.history.commit("[AMDGPU] Test permlane64 of an argument")
        self.bot.log(["opt", *SPLIT_TOOLS, *LIT_TOOLS])
        reports.fold_arguments(self.history)
        [failure] = self.check("--base", base, status=1)["failures"]
        self.assertTrue(reports.PERMLANE.endswith(failure["test"].split(" :: ")[1]))

    def test_what_does_not_compile_here_or_on_other_bots(self):
        self.bot.log(["opt", *SPLIT_TOOLS, *LIT_TOOLS])
        text = self.history.read(SMALL_SOURCE)
        self.history.write(SMALL_SOURCE, text + "int limit() { return Limit; }\n")
        [failure] = self.check("--base=HEAD", status=1)["failures"]
        self.assertIn("undeclared identifier 'Limit'", failure["message"])
        self.history.write(SMALL_SOURCE, text + (
            "void limit(int N) { bool Some = N > 0; assert(Some); __builtin_assume(N); }\n"))
        unused, rejected = self.check("--base=HEAD", status=1)["failures"]
        self.assertIn("unused variable 'Some'", unused["message"])
        self.assertIn("__builtin_assume", rejected["message"])
