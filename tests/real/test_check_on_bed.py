"""Four of the five real reports could have been prevented by `culprit check`."""
import os
import time

from bed.stories import LIT_TOOLS, SPLIT_TESTS, SPLIT_TOOLS
from real import onbed, reports


class CheckOnBed(onbed.BedStory):
    tests = (SPLIT_TESTS, reports.COMBINE_TESTS)

    def assert_caught(self, cause, base=None):
        """The harmless parent of the change is silent."""
        guilty = self.history.commit("Make the change")
        self.bot.log(["opt", *SPLIT_TOOLS, *LIT_TOOLS])
        arguments = ["--base", base or self.good, "--build-dir", self.bot.build]
        start = time.monotonic()
        [failure] = self.report("check", *arguments, status=1)["failures"]
        print(f"{cause}: {time.monotonic() - start:.0f} s", flush=True)
        self.assert_found(failure["verdict"], guilty, cause=cause)
        self.assertIn("patch", failure["verdict"])
        self.assertEqual(self.report("check", "HEAD~", *arguments)["failures"], [])
        if "SHOW_REPORTS" in os.environ:
            print(self.culprit("check", *arguments, status=1).stdout)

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
