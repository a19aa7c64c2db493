"""A clone of the bed to plant commits in, and a bot that builds and tests it."""
import shlex
import subprocess
from pathlib import Path
from typing import Optional, Sequence

from example.history import History

from .making import Bed

# These read few headers, so a commit to one compiles in about a second.
SOURCES = [
    ("Demangle", "llvm/lib/Demangle/DLangDemangle.cpp"),
    ("Support", "llvm/lib/Support/Valgrind.cpp"),
    ("Support", "llvm/lib/Support/BranchProbability.cpp"),
    ("MC", "llvm/lib/MC/MCAsmInfoELF.cpp"),
    ("AMDGPU", "llvm/lib/Target/AMDGPU/TargetInfo/AMDGPUTargetInfo.cpp"),
    ("Analysis", "llvm/lib/Analysis/DomConditionCache.cpp"),
]

# Harmless commits add tests to the first, and Clang's CMake reads a script from the second.
ALWAYS = ("llvm/test/Other", "clang/test/AST")


class BedHistory(History):
    """Starts at the commit of `stage`, by default the bed's. Of the lit tests, only the folders in
    `tests` are checked out, which keeps a commit quick.

    The bed's ccache knows files by their path from the build folder. It serves culprit's builds and
    a bot's alike when `root` is named src, and the bot builds beside it.
    """

    sources = SOURCES

    def __init__(self, root: Path, bed: Bed, tests: Sequence[str], seed: int = 0,
                 stage: Optional[str] = None) -> None:
        self.bed, self.tests, self.stage = bed, tests, stage or bed.stage
        super().__init__(root, seed)

    def create(self) -> str:
        self.root.mkdir(parents=True)
        self.git("clone", "--quiet", "--shared", "--no-checkout", str(self.bed.source), ".")
        tops = self.git("ls-tree", "-d", "--name-only", self.stage).split()
        folders = self.git("ls-tree", "-d", "--name-only", self.stage,
                           *(f"{top}/" for top in tops)).split()
        self.git("sparse-checkout", "set", "--cone", "--sparse-index", "--skip-checks",
                 *ALWAYS, *self.tests,
                 *(f"{folder}/Unit" if folder.endswith("/test") else folder for folder in folders))
        self.git("checkout", "--quiet", "--force", "-B", "main", self.stage)
        return self.head()

    def start_again(self, seed: int = 0) -> None:
        """Forgets what was planted. The same calls then give the same files, which ccache knows."""
        self.git("reset", "--quiet", "--hard", self.first)
        self.count = 0
        self.random.seed(seed)

    def add_constant(self, path: str) -> None:
        self.write(path, self.read(path) +
                   f"\n[[maybe_unused]] constexpr int Limit{self.count} = {self.count};\n")


class Bot:
    """An incremental build of what a history has checked out. It keeps lit's Output/ folders."""

    def __init__(self, history: BedHistory, build: Path, settings: Sequence[str] = ()) -> None:
        self.source, self.build = history.root, build
        self.configure = ["cmake", "-G", "Ninja", "-S", f"{self.source}/llvm", "-B", str(build),
                          *settings, "-C", str(history.bed.settings)]

    def log(self, targets: Sequence[str], test: str = "") -> str:
        """Builds the targets, runs the test with lit, and returns what they print."""
        if not (self.build / "build.ninja").exists():
            subprocess.run([*self.configure, "--log-level=ERROR", "--no-warn-unused-cli"],
                           check=True, stdout=subprocess.DEVNULL)
        steps = [["ninja", "--quiet", *targets]]
        if test:
            steps = [[*steps[0], "FileCheck", "count", "not", "llvm-config"],
                     ["bin/llvm-lit", "-v", f"{self.source}/{test}"]]
        log = ""
        for command in steps:
            step = subprocess.run(command, cwd=self.build, stdout=subprocess.PIPE,
                                  stderr=subprocess.STDOUT, text=True, errors="replace")
            log += step.stdout
            if step.returncode != 0:
                break
        return log

    def configure_line(self) -> str:
        """What the log of a bot that shows its configuration starts with."""
        return f"+ {shlex.join(self.configure)}\n"
