"""Makes the bed, a stage at a time, and finds it again."""
import fcntl
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from . import debian
from .records import Recorder

# Raise this when a bed that was made earlier would no longer do.
FORMAT = 1
HERE = Path(__file__).parent
# Git reads no settings of the user's, and the same source gives the same commit.
GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1",
       **{f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER") for field, value in (
           ("NAME", "Example Generator"), ("EMAIL", "example@example.invalid"),
           ("DATE", "1750000000 +0000"))}}


@dataclass(frozen=True)
class Stage:
    """Its name is also the tag of its commit, and the name of its folder in the bed."""
    name: str
    subject: str
    packages: tuple[str, ...]
    folders: tuple[str, ...]
    left_out: tuple[str, ...]
    settings: tuple[str, ...] = ()


STAGES = (
    Stage("llvm", "Import LLVM 19",
          ("llvm-19-dev", "llvm-19-tools", "clang-19", "clang-tools-19", "g++", "mold", "ccache",
           "cmake", "ninja-build", "git", "xz-utils", "libxml2-dev", "libzstd-dev", "zlib1g-dev"),
          ("llvm", "cmake", "third-party"),
          # Most of the tree's bytes are the tests of other back ends.
          ("llvm/test/MC", "llvm/test/CodeGen/[!A]*", "llvm/test/CodeGen/A[!M]*")),
    Stage("clang", "Import Clang and lld 19", ("libclang-19-dev", "liblld-19-dev"),
          ("clang", "lld", "libunwind"),
          ("clang/test/OpenMP", "clang/test/CodeGen/RISCV", "clang/test/CodeGen/aarch64-s[vm]e*"),
          ("-DLLVM_ENABLE_PROJECTS=clang;lld", "-DLLVM_TARGETS_TO_BUILD=X86")),
)


class Bed:
    """Constructing one makes whatever it lacks of `stage` and the stages before it."""

    def __init__(self, stage: str = "llvm") -> None:
        self.stage = stage
        stages = STAGES[:[one.name for one in STAGES].index(stage) + 1]
        debian.install([package for one in stages for package in one.packages])
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        parent = Path(os.environ.get("CULPRIT_BED") or cache / "culprit-bed").resolve()
        if not re.fullmatch(r"[\w/.+-]+", str(parent)):
            raise ValueError(f"the bed cannot be made in {parent}; "
                             "set CULPRIT_BED to a path without spaces or special characters")
        self.folder = parent / re.sub(r"[^\w.-]", "-", f"v{FORMAT}-llvm-{debian.version()}")
        self.source = self.folder / "src"
        self.settings = self.folder / "settings.cmake"
        # A stage that is ready can be used while the next is being made.
        if self.is_ready(stages[-1]) and all(map(self.is_current, ("settings.cmake", "Serve.cpp"))):
            return
        self.source.mkdir(parents=True, exist_ok=True)
        with open(self.folder / "lock", "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.install_launcher()
            for index, one in enumerate(stages):
                if not self.is_ready(one):
                    self.make(one, stages[:index])

    def is_ready(self, stage: Stage) -> bool:
        return (self.folder / stage.name / "ready").exists()

    def is_current(self, name: str) -> bool:
        copy = self.folder / name
        return copy.exists() and copy.read_bytes() == (HERE / name).read_bytes()

    def install_launcher(self) -> None:
        if not self.is_current("settings.cmake"):
            shutil.copy(HERE / "settings.cmake", self.folder)
        if not self.is_current("Serve.cpp"):
            programs = self.folder / "bin"
            programs.mkdir(exist_ok=True)
            subprocess.run(["g++", "-std=c++20", "-O2", "-static", HERE / "Serve.cpp",
                            "-o", programs / "new"], check=True)
            (programs / "new").replace(programs / "serve")
            for name in ("llvm-tblgen", "clang-tblgen"):
                if not (programs / name).is_symlink():
                    (programs / name).symlink_to("serve")
            shutil.copy(HERE / "Serve.cpp", self.folder)

    def make(self, stage: Stage, earlier: tuple[Stage, ...]) -> None:
        print(f"Making the bed's {stage.name} stage in {self.folder}. "
              "That takes a few minutes, once.", file=sys.stderr)
        folder = self.folder / stage.name
        build = folder / "build"
        shutil.rmtree(folder, ignore_errors=True)
        self.import_source(stage, earlier)
        subprocess.run(["cmake", "-G", "Ninja", "-S", self.source / "llvm", "-B", build,
                        *stage.settings, "-C", self.settings, "--log-level=ERROR", "-Wno-dev"],
                       check=True, stdout=subprocess.DEVNULL)
        Recorder(self.source, folder).record_all(lambda output: any(
            (self.folder / one.name / "records" / output).exists() for one in earlier))

        # A build's generated headers are compared with those that Debian's objects really read.
        for headers, project in ((build / "include", "llvm"),
                                 (build / "tools/clang/include", "clang")):
            for header in (headers / project).glob("**/*.*"):
                if (theirs := debian.INSTALLED / "include" / header.relative_to(headers)).is_file():
                    shutil.copyfile(theirs, header)
        checks = re.findall(r"(?m)^//(?:Have|Test|Result of TRY_COMPILE|CHECK_TYPE_SIZE)\b.*\n"
                            r"(?://.*\n)*(\w+):INTERNAL=(\w*)$",
                            (build / "CMakeCache.txt").read_text())
        (folder / "checks.cmake").write_text(
            "".join(f'set({name} "{value}" CACHE INTERNAL "")\n' for name, value in checks))
        (folder / "ready").touch()

    def import_source(self, stage: Stage, earlier: tuple[Stage, ...]) -> None:
        def git(*arguments: str) -> str:
            inherited = {name: value for name, value in os.environ.items()
                         if not name.startswith("GIT_")}
            return subprocess.check_output(["git", *arguments], cwd=self.source,
                                           env={**inherited, **GIT}, text=True).strip()

        git("-c", "init.defaultBranch=main", "init", "--quiet")
        if git("tag", "--list", stage.name):
            return
        (self.source / ".git/index.lock").unlink(missing_ok=True)
        for name in stage.folders:
            shutil.rmtree(self.source / name, ignore_errors=True)
        debian.download_source(self.folder / "download")
        debian.unpack(self.folder / "download", self.source, stage.folders, stage.left_out)
        # With this threshold the files go straight into one pack.
        git("-c", "core.bigFileThreshold=1", "-c", "core.compression=1", "add", "--all", "--force")
        parents = [f"-p{one.name}" for one in earlier[-1:]]
        commit = git("commit-tree", git("write-tree"), *parents, "-m", stage.subject)
        git("update-ref", "HEAD", commit)
        git("tag", stage.name)
