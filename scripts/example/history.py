"""A git repository that starts as a copy of tree/, and the means to add commits to it."""
import os
import random
import re
import shutil
import subprocess
from pathlib import Path
from typing import Sequence

HOUR = 3600
SOURCES = [
    ("InstCombine", "llvm/lib/Transforms/InstCombine/InstructionCombining.cpp"),
    ("Analysis", "llvm/lib/Analysis/UniformityAnalysis.cpp"),
    ("AMDGPU", "llvm/lib/Target/AMDGPU/AMDGPUAttributor.cpp"),
    ("AMDGPU", "llvm/lib/Target/AMDGPU/AMDGPUInstCombineIntrinsic.cpp"),
    ("X86", "llvm/lib/Target/X86/X86ISelLowering.cpp"),
    ("IR", "llvm/lib/IR/Module.cpp"),
    ("IR", "llvm/include/llvm/IR/Module.h"),
    ("Utils", "llvm/lib/Transforms/Utils/SplitModule.cpp"),
    ("llvm-size", "llvm/tools/llvm-size/llvm-size.cpp"),
]


class History:
    """Commits are an hour apart, and the same calls give the same hashes."""

    sources = SOURCES

    def __init__(self, root: Path, seed: int = 0) -> None:
        self.root = root
        self.time = 1_750_000_000
        self.count = 0
        self.random = random.Random(seed)
        self.first = self.create()
        self.time += 30 * 24 * HOUR

    def create(self) -> str:
        """Makes the repository, and returns the commit that the history starts from."""
        shutil.copytree(Path(__file__).parent / "tree", self.root)
        self.git("init", "--quiet", "--initial-branch=main")
        return self.commit("Import the tree")

    def git(self, *arguments: str) -> str:
        environment = {name: value for name, value in os.environ.items()
                       if not name.startswith("GIT_")}
        environment.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        for role in ("AUTHOR", "COMMITTER"):
            environment.update({f"GIT_{role}_NAME": "Example Generator",
                                f"GIT_{role}_EMAIL": "example@example.invalid",
                                f"GIT_{role}_DATE": f"{self.time} +0000"})
        return subprocess.run(["git", *arguments], cwd=self.root, env=environment, check=True,
                              stdout=subprocess.PIPE, text=True).stdout.strip()

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def read(self, path: str) -> str:
        return (self.root / path).read_text()

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def replace(self, path: str, old: str, new: str) -> None:
        text = self.read(path)
        if old not in text:
            raise ValueError(f"{path} has no {old!r}")
        self.write(path, text.replace(old, new, 1))

    def commit(self, subject: str, body: str = "") -> str:
        self.time += HOUR
        self.count += 1
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty",
                 "--message", f"{subject} (#{1000 + self.count})\n\n{body}")
        return self.head()

    def revert(self, commit: str) -> str:
        self.git("revert", "--no-commit", commit)
        subject = self.git("log", "-1", "--format=%s", commit)
        return self.commit(f'Revert "{subject}"', f"This reverts commit {commit}.")

    def add_constant(self, path: str) -> None:
        """A change that has to be compiled, and does nothing."""
        text = self.read(path)
        gaps = [gap.end() for gap in re.finditer(r"\n\n(?=[a-z])", text)]
        at = self.random.choice(gaps)
        constant = f"[[maybe_unused]] constexpr int Limit{self.count} = {self.count};\n\n"
        self.write(path, text[:at] + constant + text[at:])

    def add_harmless(self, count: int) -> list[str]:
        """Adds commits that break nothing: mostly code, with some tests and documents."""
        commits = []
        for _ in range(count):
            kind = self.random.random()
            if kind < 0.15:
                self.write(f"llvm/docs/Note{self.count}.md", "A note.\n")
                commits.append(self.commit("[docs] Add a note"))
            elif kind < 0.3:
                self.write(f"llvm/test/Other/extra-{self.count}.ll", "; RUN: opt %s\n")
                commits.append(self.commit("[test] Add a test"))
            else:
                area, path = self.random.choice(self.sources)
                self.add_constant(path)
                commits.append(self.commit(f"[{area}] Add a limit to {Path(path).name}"))
        return commits

    def build_log(self, build: Path, settings: Sequence[str] = ()) -> str:
        """Builds and tests what is checked out, as a bot would, and returns the output."""
        configure = ["cmake", "-G", "Ninja", "-S", str(self.root / "llvm"), "-B", str(build),
                     "-DLLVM_ENABLE_ASSERTIONS=ON", *settings]
        log = ""
        for command in (configure, ["ninja", "-C", str(build), "check-llvm"]):
            step = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                                  text=True, env={**os.environ, "CCACHE_NOHASHDIR": "1",
                                                  "CCACHE_BASEDIR": str(build.parent)})
            log += step.stdout
            if step.returncode != 0:
                break
        return log
