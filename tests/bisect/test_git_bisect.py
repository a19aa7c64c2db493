"""Under `git bisect run`, probe lets git name only a commit that a control confirms."""
import subprocess

from example.stories import SPLIT_TEST, break_splitting
from harness import CORE, CULPRIT, Story


class Control(Story):
    def git_bisect(self, *arguments, test=SPLIT_TEST, start=()):
        self.history.git("bisect", "start", *start, "HEAD", self.good)
        probe = [CULPRIT, "probe", "--test", test, *arguments]
        said = subprocess.run(["git", "bisect", "run", *probe],
                              cwd=self.history.root, env=self.environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        self.history.git("bisect", "reset")
        return said

    def assert_stopped(self, said, words):
        self.assertNotIn("is the first bad commit", said)
        self.assertIn(words, said)

    def add_run_line(self, command):
        self.history.replace(SPLIT_TEST, "; RUN:", f"; RUN: {command}\n; RUN:")
        self.good = self.history.commit("Look at the machine")
        self.history.add_harmless(3)

    def test_a_machine_that_breaks_after_the_first_probe(self):
        count = self.folder / "count"
        self.add_run_line(f"sh -c 'echo >> {count}; test $(wc -l < {count}) -le 5'")
        self.assert_stopped(self.git_bisect(), "its parent fails too")

    def test_a_flaky_test(self):
        count = self.folder / "count"
        self.add_run_line(f"sh -c 'echo >> {count}; expr $(wc -l < {count}) %% 2'")
        self.assert_stopped(self.git_bisect(), "flaky")

    def test_a_bad_end_that_passes_and_one_that_is_not_checked_out(self):
        self.history.add_harmless(2)
        self.assert_stopped(self.git_bisect(), "the failure does not show there")
        self.assert_stopped(self.git_bisect(start=["--no-checkout"]), "without --no-checkout")

    def test_a_guilty_commit_is_named_with_the_users_own_test_and_edits(self):
        self.good = self.break_build()
        guilty = break_splitting(self.history)
        self.history.write("notes.txt", "")
        self.history.commit("Add notes")
        self.history.replace(CORE, "using namespace lvm;", "using namespace llvm;")
        own = SPLIT_TEST.replace("kernels", "mine")
        self.history.write(own, self.history.read(SPLIT_TEST))
        said = self.git_bisect("--build-dir", self.folder / "build", test=own)
        self.assertIn("control: ", said)
        self.assertIn(f"{guilty} is the first bad commit", said)
