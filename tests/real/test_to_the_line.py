"""From the guilty commit to its lines, a small input and the guilty pass, on real source."""
from pathlib import Path

from bed.stories import FAULTS, SPLIT_TEST, SPLIT_TOOLS, SPLITTER, TEST_FOLDERS, plant_large_commit
from real import onbed

WAVES = "llvm/test/CodeGen/AMDGPU/propagate-waves-per-eu.ll"


class ToTheLine(onbed.BedStory):
    tests = TEST_FOLDERS

    def warm(self, test, *arguments):
        return self.bisect("--test", test, "--build-dir", self.bot.build, *arguments)

    def test_the_guilty_hunk_of_a_large_commit_and_its_patch(self):
        self.history.add_harmless(2)
        guilty = plant_large_commit(self.history)
        self.history.add_harmless(2)
        self.assertIn("FAIL: ", self.bot.log(SPLIT_TOOLS, SPLIT_TEST))
        verdict = self.warm(SPLIT_TEST)
        self.assert_found(verdict, guilty)
        print(f"1 of {verdict['hunks_searched']} hunks, {verdict['builds']} builds")
        self.assertGreaterEqual(verdict["hunks_searched"], 12)
        line = self.history.read(SPLITTER).splitlines().index("      return a.first > b.first;") + 1
        self.assertEqual([(hunk["path"], hunk["line"]) for hunk in verdict["hunks"]],
                         [(SPLITTER, line)])
        self.assertTrue(verdict["also_breaks"])
        self.apply_patch(verdict)
        self.assertIn("PASS: ", self.bot.log(SPLIT_TOOLS, SPLIT_TEST))

    def test_a_comment_on_a_pull_request_two_commits_after_the_guilty_one(self):
        self.history.add_harmless(4)
        guilty = FAULTS["splitting"].plant(self.history)
        innocent = self.history.add_harmless(2)[-1]
        (self.folder / "comment.txt").write_text(
            "[llvm] Add a limit (PR #1007)\n\n" + self.bot.log(SPLIT_TOOLS, SPLIT_TEST))
        self.environment = {**self.environment, "BED_LOG": str(self.folder / "compiler-runs")}
        text = self.culprit("bisect", self.folder / "comment.txt", "--build-dir", self.bot.build)
        print(text.stdout)
        self.assertEqual(text.stdout.splitlines()[0],
                         f"{innocent[:12]} (#1007) is not to blame; {guilty[:12]} (#1005) is.")
        runs = (self.folder / "compiler-runs").read_text().splitlines()
        print(f"{len(runs)} compiler runs")
        self.assertLessEqual(len(runs), 20, runs)

    def test_a_long_test_of_the_attributor_is_reduced(self):
        self.history.replace("llvm/lib/Target/AMDGPU/AMDGPUAttributor.cpp",
                             "getAssumed().getUpper() - 1;", "getAssumed().getUpper();")
        guilty = self.history.commit("[AMDGPU] Simplify the printing of ranges")
        self.bot.log(["opt"], WAVES)
        verdict = self.warm(WAVES, "--reduce")
        self.assert_found(verdict, guilty)
        lines = Path(verdict["reduced"]).read_text().splitlines()
        print(f"{len(self.history.read(WAVES).splitlines())} lines became {len(lines)}")
        self.assertLess(len(lines), 30)
        self.assertIn("AMDGPUAttributor", verdict["first_pass"])
        self.assertRegex(verdict["reduced_diff"], r"(?m)^\+attributes")

    def test_a_crash_names_its_own_pass_and_shows_no_missing_output(self):
        test = "llvm/test/CodeGen/AMDGPU/ret_jump.ll"
        self.history.replace("llvm/lib/Target/AMDGPU/AMDGPUPromoteAlloca.cpp",
                             "  Mod = F.getParent();\n", "  abort();\n  Mod = F.getParent();\n")
        guilty = self.history.commit("[AMDGPU] Stop early")
        self.bot.log(["llc"], test)
        verdict = self.warm(test, "--explain")
        self.assert_found(verdict, guilty, diff=None)
        self.assertIn("Promote Alloca", verdict["first_pass"])
