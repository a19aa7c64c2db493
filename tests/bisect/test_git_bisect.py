"""Under `git bisect run`, probe lets git name only a commit that a control confirms."""
import subprocess

from example.stories import SPLIT_TEST, SPLITTER, break_splitting
from harness import CORE, CULPRIT, Story

TOP = "llvm/CMakeLists.txt"


class GitBisect(Story):
    def git_bisect(self, *arguments, test=SPLIT_TEST, start=()):
        self.history.git("bisect", "start", *start, "HEAD", self.good)
        probe = [CULPRIT, "probe", "--test", test, *arguments]
        said = subprocess.run(["git", "bisect", "run", *probe],
                              cwd=self.history.root, env=self.environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout
        self.history.git("bisect", "reset")
        return said


class Control(GitBisect):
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


class LentFolder(GitBisect):
    """The test fails once the option LAST is on, which only the user's own choice can bring."""

    def setUp(self):
        super().setUp()
        self.build = self.folder / "build"
        self.cache = self.build / "CMakeCache.txt"
        self.history.replace(TOP, "foreach(library", 'option(TUNED "" OFF)\nforeach(library')
        self.good = self.history.commit("Add an option")
        self.history.replace(TOP, "foreach(library", """if(TUNED)
              option(LAST "" OFF)
              mark_as_advanced(LAST)
            endif()
            add_compile_definitions(LAST=$<BOOL:${LAST}>)
            foreach(library""")
        self.history.replace(SPLITTER, "< Costs[Cheapest]", "< Costs[Cheapest] + LAST")
        self.adding = self.history.commit("[AMDGPU] Add an option to module splitting")
        self.history.replace(TOP, 'LAST "" OFF', 'LAST "" ${TUNED}')
        self.guilty = self.history.commit("Turn it on")

    def configure(self, *settings):
        subprocess.run(["cmake", "-G", "Ninja", "-S", "llvm", "-B", self.build, *settings,
                        "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache", "-DLLVM_TARGETS_TO_BUILD=AMDGPU"],
                       cwd=self.history.root, env=self.environment, check=True, capture_output=True)

    def test_defaults_follow_the_commit_and_the_user_gets_the_cache_back(self):
        self.configure("-DTUNED=ON")
        before = self.cache.read_text()
        self.assertIn(f"{self.guilty} is the first bad commit",
                      self.git_bisect("--build-dir", self.build))
        self.assertEqual(self.cache.read_text(), before)

    def test_nor_does_an_earlier_probe_leave_its_defaults_even_when_killed(self):
        probe = ["probe", "--test", SPLIT_TEST, "--build-dir", self.build]
        self.history.git("checkout", "--quiet", self.adding)
        self.culprit(*probe, "--cmake-arg=-DTUNED=ON", status=0)
        self.history.git("checkout", "--quiet", self.guilty)
        killer = self.folder / "lit"
        killer.write_text(f"#!/bin/sh\nkill -9 $(cat {self.folder}/pid)\n")
        killer.chmod(0o755)
        subprocess.run(["sh", "-c", f'echo $$ > {self.folder}/pid; exec "$@"', "sh", CULPRIT,
                        *probe, "--lit", killer], cwd=self.history.root, env=self.environment,
                       capture_output=True)
        self.assertIn("LAST:BOOL=ON", self.cache.read_text())
        self.configure("-DMINE=1")
        self.culprit(*probe, status=1)
        for entry in ("LAST:BOOL=OFF", "TUNED:BOOL=ON", "MINE:UNINITIALIZED=1"):
            self.assertIn(entry, self.cache.read_text())
