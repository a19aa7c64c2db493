"""The main job, and what bisect and probe do with the user's checkout and mistakes."""
import shlex
import shutil
import subprocess
from pathlib import Path

from example.stories import SPLIT_TEST, SPLITTER, break_splitting, plant_regression
from harness import CULPRIT, Story


class MainJob(Story):
    def git_bisect(self, log):
        self.history.git("bisect", "start", "HEAD", self.good)
        subprocess.run(["git", "bisect", "run", CULPRIT, "probe", log], cwd=self.history.root,
                       env=self.environment, check=True, capture_output=True)
        named = self.history.git("rev-parse", "refs/bisect/bad")
        self.history.git("bisect", "reset")
        return named

    def user_state(self):
        files = {path: path.read_bytes() for path in self.history.root.rglob("*") if path.is_file()}
        return {path: hash(content) for path, content in files.items()}

    def test_the_example_goes_from_its_log_to_the_planted_commit(self):
        guilty = plant_regression(self.history)
        log = self.failure_log()
        self.assertEqual(self.git_bisect(log), guilty)
        self.assertEqual(self.history.git("status", "--porcelain"), "")

        self.history.write(SPLITTER, "uncommitted work")
        before = self.user_state()
        verdict = self.bisect(log)
        self.assertEqual(self.user_state(), before)
        self.assert_found(verdict, guilty, cause="regression")
        self.assertEqual(verdict["details"][0]["pull_request"], 1024)
        self.assertIn("-define amdgpu_kernel void @large", verdict["diff"])
        self.assertIn("reverts cleanly", verdict["notes"][0])
        built = Path(verdict["probes"][0]["log"]).read_text()
        self.assertIn("Linking CXX executable bin/llvm-split", built)
        self.assertNotIn("bin/opt", built)

        again = self.report(*shlex.split(verdict["repeat"])[1:])["failures"][0]["verdict"]
        self.assert_found(again, guilty, builds=0)

    def test_both_ways_cross_an_unbuildable_stretch(self):
        self.history.add_harmless(2)
        guilty = break_splitting(self.history)
        self.history.add_harmless(1)
        self.break_build()
        self.history.add_harmless(6)
        self.mend_build()
        log = self.failure_log()
        self.assert_found(self.bisect(log, "--proof", "boundary"), guilty, proof="boundary")
        self.assertEqual(self.git_bisect(log), guilty)

    def test_a_pinned_test_finds_a_commit_that_updated_the_test(self):
        self.history.add_harmless(2)
        self.history.replace(SPLIT_TEST, "CHECK0 %s < %t0", "CHECK0 %s < %t1")
        self.history.replace(SPLIT_TEST, "CHECK1 %s < %t1", "CHECK1 %s < %t0")
        guilty = break_splitting(self.history)
        self.history.add_harmless(2)
        self.assertEqual(self.bisect("--test", SPLIT_TEST, status=1)["status"], "not-reproduced")
        self.assert_found(self.bisect("--test", SPLIT_TEST, "--pin-test", self.good), guilty)
        old = self.folder / "old.ll"
        old.write_text(self.history.git("show", f"{self.good}:{SPLIT_TEST}"))
        self.assert_found(self.bisect("--test", SPLIT_TEST, "--pin-test", old), guilty)

    def test_another_project_works_with_a_dependency_that_moves_with_the_commit(self):
        for name in self.history.git("ls-tree", "--name-only", "HEAD:llvm").split():
            self.history.git("mv", f"llvm/{name}", name)
        (self.history.root / "llvm").rmdir()
        self.history.write("dependency.txt", "<")
        self.history.replace(SPLITTER[5:], "Costs[Part] < Costs",
                             f'Costs[Part]\n#include "{self.folder}/compare.inc"\nCosts')
        self.good = self.history.commit("Stand alone")
        self.history.write("README.md", "Text")
        self.history.commit("Add a README")
        self.history.write("dependency.txt", "<=")
        guilty = self.history.commit("Update the dependency")
        self.history.write("README.md", "More text")
        self.history.commit("Extend the README")
        self.assert_found(self.bisect("--test", "LLVM :: tools/llvm-split/AMDGPU/kernels.ll",
                                      "--setup", f"cp dependency.txt {self.folder}/compare.inc"),
                          guilty)

    def test_a_pasted_comment_leads_to_its_pull_request(self):
        guilty = break_splitting(self.history)
        self.history.add_harmless(2)
        comment = self.folder / "comment.txt"
        comment.write_text("[llvm] Simplify (PR #1002)\n\n" + self.failure_log().read_text())
        markdown = self.culprit("bisect", comment, "--format", "markdown").stdout
        self.assertIn(f"**Culprit:** `{guilty[:12]}`", markdown)
        self.assertIn("by Example Generator", markdown)
        self.history.revert(guilty)
        self.assert_found(self.bisect(comment), guilty)


class Probe(Story):
    def test_it_speaks_gits_language(self):
        build = self.folder / "my-build"
        arguments = ["probe", "--test", SPLIT_TEST, "--build-dir", build]
        self.culprit(*arguments, status=0)
        break_splitting(self.history)
        self.culprit(*arguments, status=1)
        self.assertTrue((build / "bin/llvm-split").exists())
        self.break_build()
        self.culprit(*arguments, status=125)
        self.history.git("rm", "--quiet", SPLIT_TEST)
        self.history.commit("Remove the test")
        self.culprit(*arguments, status=0)

    def test_every_error_of_its_own_stops_git(self):
        for arguments in ([], ["--no-such-flag"], ["missing.log"], ["--test", "llvm/test/typo.ll"]):
            self.assert_refused(["probe", *arguments], status=128)
        spaced = self.history.root.rename(self.folder / "my checkout")
        self.assert_refused(["probe", "--test", SPLIT_TEST], "has a space", status=128, cwd=spaced)


class Mistakes(Story):
    def test_each_gets_one_line_with_the_way_out(self):
        self.history.add_harmless(4)
        bisect = ["bisect", "--test", SPLIT_TEST]
        self.assert_refused(["triage", "missing.log"], "missing.log", "No such file")
        self.assert_refused(["triage", "-"], "no output of lit", stdin="Hello\n")
        self.assert_refused([*bisect, "--good", "nope"], "'nope'", "git fetch")
        self.assert_refused([*bisect, "--good", "HEAD", "--bad", "HEAD~2"], "ancestor", "swap")
        self.assert_refused([*bisect, "--good", "HEAD"], "older --good")
        self.assert_refused([*bisect, "--pin-test", "nope"], "neither a file nor a revision")
        self.assert_refused(["bisect", "--test", "llvm/test/typo.ll"], "has no test")
        self.assert_refused(bisect, "not in a git checkout", "--repo", cwd="/")
        self.assert_refused(["map", "typo.ll"], "has no test")
        self.assert_refused(["bisect", "--format", "xml"], "bisect --help")
        self.assert_refused([], "--help")

        shallow = self.folder / "shallow"
        self.history.git("clone", "--quiet", "--depth=2", self.history.root.as_uri(), str(shallow))
        self.assert_refused([*bisect, "--good", self.good], "shallow", "--deepen", cwd=shallow)

        tools = self.folder / "tools"
        tools.mkdir()
        self.environment["PATH"] = str(tools)
        for program, package in (("git", "git"), ("cmake", "cmake"), ("ninja", "ninja-build")):
            self.assert_refused(bisect, program, f"apt install {package}")
            (tools / program).symlink_to(shutil.which(program))

    def test_a_green_log_or_a_full_disk_is_an_answer(self):
        for text in ("[1/1] Linking CXX executable bin/opt\n", "cp: No space left on device\n"):
            self.assertIn("nothing to bisect", self.culprit("bisect", "-", stdin=text).stdout)
