"""What cmake --install and cpack deliver."""
import os
import subprocess

from example.stories import SPLIT_TEST, break_splitting
from harness import COMMANDS, PROJECT, Story

BUILD = os.environ["CULPRIT_BUILD"]


class Install(Story):
    def shell(self, *command):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, text=True,
                              capture_output=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def install(self):
        self.shell("cmake", "--install", BUILD, "--prefix", self.folder / "a prefix")
        return self.folder / "a prefix"

    def test_the_package_names_its_dependencies_and_bisects_the_example(self):
        self.shell("cpack", "--config", f"{BUILD}/CPackConfig.cmake", "-B", self.folder)
        [package] = self.folder.glob("*.deb")
        for name in ("libgit2", "libcurl", "libsqlite3", "ninja-build"):
            self.assertIn(name, self.shell("dpkg-deb", "--field", package, "Depends"))
        self.shell("dpkg-deb", "--extract", package, "root")
        self.assertTrue((self.folder / "root/usr/share/culprit/rules/suites.toml").exists())
        guilty = break_splitting(self.history)
        self.assertIn(f"Culprit: {guilty[:12]}", self.shell(
            "root/usr/bin/culprit", "bisect", "--repo", self.history.root, "--test", SPLIT_TEST))

    def test_a_program_builds_against_the_library(self):
        prefix = self.install()
        self.shell("cmake", "-G", "Ninja", "-S", PROJECT / "tests/install/consumer", "-B", "use",
                   f"-DCMAKE_PREFIX_PATH={prefix}")
        self.shell("ninja", "-C", "use")
        self.assertRegex(self.shell("use/consumer"), r"(?s)LLVM :: a\.ll.*culprit \d")

    def test_the_man_page_and_the_completions(self):
        share = self.install() / "share"
        page = self.shell("groff", "-man", "-Tascii", "-P-cbou", "-ww",
                          share / "man/man1/culprit.1")
        self.assertNotIn("warning", page)
        for command in COMMANDS:
            self.assertIn(f"culprit {command} ", page)
        self.shell("zsh", "-n", share / "zsh/site-functions/_culprit")
        for typed, offered in (("bi", "bisect"), ("bisect --pr", "--proof --prebuilt"),
                               ("triage --format j", "json")):
            self.assertEqual(self.shell(
                "bash", "-c", f'. "$0"; COMP_WORDS=(culprit {typed}); '
                f'COMP_CWORD={len(typed.split())}; _culprit; echo "${{COMPREPLY[*]}}"',
                share / "bash-completion/completions/culprit").strip(), offered)
