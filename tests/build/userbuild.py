"""A story in which the user has a build of the example."""
import subprocess

from example.stories import SPLIT_TEST
from harness import Story, snapshot

TOP = "llvm/CMakeLists.txt"


class UserBuildStory(Story):
    def setUp(self):
        super().setUp()
        self.history.write(".gitignore", "/build\n")
        self.good = self.history.commit("Ignore the build")
        self.build = self.history.root / "build"
        self.compiles = self.folder / "compiles"
        self.counter = self.script("count", f'echo "$@" >> {self.compiles}; exec "$@"')

    def script(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.folder / name).chmod(0o755)
        return self.folder / name

    def make(self, *settings):
        """Builds what is checked out, as its owner would."""
        for command in (["cmake", "-G", "Ninja", "-S", "llvm", "-B", self.build,
                         f"-DCMAKE_CXX_COMPILER_LAUNCHER={self.counter};ccache", *settings],
                        ["ninja", "-C", self.build, "llvm-split"]):
            done = subprocess.run(command, cwd=self.history.root, env=self.environment, text=True,
                                  capture_output=True)
            self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.compiles.write_text("")

    def warm(self, *arguments, status=0):
        before = snapshot(self.history.root)
        verdict = self.bisect("--test", SPLIT_TEST, "--build-dir", self.build, *arguments,
                              status=status)
        self.assertEqual(snapshot(self.history.root), before)
        return verdict

    def compiled(self):
        return sorted(line.rsplit("/", 1)[1] for line in self.compiles.read_text().splitlines())
