"""The everyday jobs on real source, each from the user's own build."""
import os

from bed.stories import DECOYS, FAULTS, LIT_TOOLS, SPLIT_TEST, SPLIT_TOOLS, SPLITTER, TEST_FOLDERS
from real import onbed


class DailyJobs(onbed.BedStory):
    tests = TEST_FOLDERS

    def job(self, *arguments):
        self.bot.log([*SPLIT_TOOLS, *LIT_TOOLS])
        arguments = ["bisect", *arguments, "--build-dir", self.bot.build]
        if "SHOW_REPORTS" in os.environ:
            print(self.culprit(*arguments).stdout)
        return self.report(*arguments)["failures"][0]["verdict"]

    def test_uncommitted(self):
        fault = FAULTS["splitting"]
        for old, new in (*DECOYS, (fault.old, fault.new)):
            self.history.replace(SPLITTER, old, new)
        self.history.add_constant("llvm/lib/Support/BranchProbability.cpp")
        verdict = self.job("--uncommitted", "--test", SPLIT_TEST)
        self.assertEqual([hunk["function"] for hunk in verdict["hunks"]], ["doPartitioning"])
        self.apply_patch(verdict)
        self.assertIn("PASS: ", self.bot.log(SPLIT_TOOLS, SPLIT_TEST))

    def test_a_command(self):
        self.history.add_harmless(8)
        guilty = FAULTS["splitting"].plant(self.history)
        self.history.add_harmless(8)
        part = self.folder / "part"
        command = (f"llvm-split -j 3 -mtriple amdgcn-amd-amdhsa -o {part} {SPLIT_TEST} && "
                   f"llvm-dis < {part}0 | grep -q 'define.*@C'")
        self.assert_found(self.job("--run", command, "--good", self.good), guilty)

    def test_a_fix(self):
        fault = FAULTS["splitting"]
        release = fault.plant(self.history)
        self.history.add_harmless(8)
        self.history.replace(SPLITTER, f"second)\n      {fault.new}", f"second)\n      {fault.old}")
        fix = self.history.commit("[AMDGPU] Prefer the last of equal partitions")
        self.history.add_harmless(8)
        verdict = self.job("--find-fix", "--bad", release, "--test", SPLIT_TEST)
        self.assert_found(verdict, fix, cause="fix")
        self.assertIn("patch", verdict)

    def test_a_merge(self):
        self.history.add_harmless(10)
        guilty = FAULTS["splitting"].plant(self.history)
        upstream = self.history.add_harmless(10)[-1]
        self.history.git("reset", "--quiet", "--hard", self.good)
        self.history.replace(SPLITTER, *DECOYS[1])
        ours = self.history.commit("Add a change of our own")
        self.history.git("merge", "--quiet", "--no-commit", upstream)
        merge = self.history.commit("Merge upstream")
        self.assert_found(self.job("--test", SPLIT_TEST, "--good", ours), merge, upstream=guilty)
