"""What the user typed goes into nothing that is published."""
import subprocess
from pathlib import Path

from ci.fakemaster import FakeMaster
from example.stories import SPLIT_TEST, break_splitting
from harness import CULPRIT, Story

SECRET = "s3cr3t-of-the-owner"


class Secrets(Story):
    def setUp(self):
        super().setUp()
        self.guilty = break_splitting(self.history)
        self.master = FakeMaster(self)
        self.master.add_build("bot", self.good)
        self.master.add_build("bot", self.guilty, self.failure_log().read_text())

    def night(self, *arguments):
        out = self.folder / "out"
        report = self.report("nightly", "--buildbot", self.master.url, "--out", out, *arguments)
        for file in out.iterdir():
            self.assertNotIn(SECRET, file.read_text(), file.name)
        return report["failures"][0].get("verdict")

    def test_commands_and_settings_are_withheld_even_when_they_fail(self):
        self.night("--setup", f"echo Bearer {SECRET}; false")
        self.night("--prebuilt", f"echo {SECRET}; true")
        verdict = self.night("--setup", f"true --header 'Authorization: Bearer {SECRET}'",
                             "--prebuilt", f"false {SECRET}", f"--cmake-arg=-DMIRROR_KEY={SECRET}",
                             "--cmake-arg=-DLLVM_ENABLE_ASSERTIONS=ON")
        self.assert_found(verdict, self.guilty)
        self.assertIn("--cmake-arg=-DLLVM_ENABLE_ASSERTIONS=ON", verdict["repeat"])
        self.environment.update(SETUP="true", PREBUILT="false", MIRROR_KEY="key",
                                PATH=f"{Path(CULPRIT).parent}:{self.environment['PATH']}")
        # The stand-in serves only what a sweep reads.
        repeat = verdict["repeat"].replace(verdict["repeat"].split()[2], "")
        again = subprocess.run(repeat, shell=True, cwd=self.history.root, text=True,
                               env=self.environment, capture_output=True)
        self.assertIn(f"Culprit: {self.guilty[:12]}", again.stdout, again.stderr)

    def test_a_variable_reaches_the_setup_and_nothing_else(self):
        self.history.replace("llvm/CMakeLists.txt", "project(LLVM CXX)", "project(LLVM CXX)\n"
                             f'file(APPEND {self.folder}/seen "$ENV{{CULPRIT_SETUP_KEY}}")')
        self.history.commit("Look at the environment")
        self.environment["CULPRIT_SETUP_KEY"] = SECRET
        said = self.culprit("bisect", "--test", SPLIT_TEST, "--good", self.good,
                            "--format=markdown",
                            "--setup", f'test "$CULPRIT_SETUP_KEY" = {SECRET}').stdout
        self.assertIn(self.guilty[:12], said)
        self.assertNotIn(SECRET, said)
        self.assertEqual((self.folder / "seen").read_text(), "")

    def test_the_text_and_the_json_of_bisect_withhold_them_too(self):
        for form in ("text", "json"):
            said = self.culprit("bisect", "--test", SPLIT_TEST, "--good", self.good, "--explain",
                                "--format", form, "--setup", f"true {SECRET}", "--prebuilt",
                                f"false {SECRET}", f"--cmake-arg=-DMIRROR={SECRET}",
                                "--cmake-arg=-DCMAKE_C_FLAGS=-DAPI_KEY=s3cr3t_too")
            self.assertIn("${SETUP:?}", said.stdout)
            self.assertNotIn("s3cr3t", said.stdout + said.stderr)

    def test_a_page_withholds_a_command_that_runs_other_programs(self):
        page = self.culprit("bisect", "--good", self.good, "--format", "html", "--run",
                            f"true {SECRET} && opt {SPLIT_TEST}", status=1).stdout
        self.assertIn("${RUN:?}", page)
        self.assertNotIn("s3cr3t", page)
