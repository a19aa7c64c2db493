#!/usr/bin/env python3
"""Plants a compile error in each project of a real llvm-project, and bisects it from the log alone.

The checkout is only read. Everything is built for real: the log is Ninja's, and culprit gets no
flag but --good. A ccache that is kept between runs saves most of the time; set CCACHE_DIR.
"""
import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from example.history import History  # noqa: E402

# These are in LLVM 19 and 21, and their objects wait for few generated headers.
FILES = {
    "llvm": "llvm/lib/Support/Valgrind.cpp",
    "clang": "clang/utils/TableGen/ClangOpcodesEmitter.cpp",
    "clang-tools-extra":
        "clang-tools-extra/clang-tidy/misc/ConfusableTable/BuildConfusableTable.cpp",
    "lld": "lld/Common/Version.cpp",
    "mlir": "mlir/lib/TableGen/Region.cpp",
    "flang": "flang/lib/Decimal/binary-to-decimal.cpp",
    "lldb": "lldb/utils/TableGen/LLDBTableGenUtils.cpp",
    "bolt": "bolt/lib/Utils/Utils.cpp",
    "polly": "polly/lib/External/isl/isl_version.c",
}


class Clone(History):
    """Borrows the checkout's objects, and leaves out its largest test suites."""

    def __init__(self, root: Path, checkout: Path) -> None:
        self.checkout = checkout
        super().__init__(root)

    def create(self) -> str:
        self.root.mkdir()
        self.git("clone", "--quiet", "--shared", "--no-checkout", str(self.checkout), ".")
        # Some mirrors lack their largest files, and git commits no tree with such a file.
        lacking = {line[1:] for line in self.git("rev-list", "--objects", "--missing=print",
                                                 "--no-walk", "HEAD").split("\n") if line[0] == "?"}
        self.git("read-tree", "HEAD")
        if lacking:
            entries = [line.split(maxsplit=3) for line in self.git(
                "-c", "core.quotePath=false", "ls-files", "--stage").splitlines()]
            self.git("update-index", "--force-remove", "--",
                     *(path for _, blob, _, path in entries if blob in lacking))
            self.git("update-ref", "HEAD", self.git("commit-tree", self.git("write-tree"), "-m",
                                                    "Import what the mirror has"))
        (self.root / ".git/index").unlink()
        self.git("sparse-checkout", "set", "--no-cone", "/*", "!/llvm/test/*/", "!/clang/test/*/",
                 "/*/test/Unit/", "/clang/test/AST/", "/clang/test/Analysis/")
        self.git("checkout", "--quiet", "--force", "HEAD")
        return self.head()

    def append(self, path: str, line: str, subject: str) -> str:
        self.write(path, f"{self.read(path)}{line}\n")
        return self.commit(subject)

    def plant(self, project: str) -> str:
        """Returns the guilty commit. Others change the same file before and after it."""
        self.git("reset", "--quiet", "--hard", self.first)
        path, other = FILES[project], FILES["mlir" if project == "llvm" else "llvm"]
        self.append(path, "// A remark.", f"[{project}] Add a remark")
        self.append(other, "// A remark.", "Add a remark elsewhere")
        guilty = self.append(path, "int plantedLimit = undeclaredLimit;", "Add a limit")
        self.append("README.md", "A note.", "[docs] Add a note")
        self.append(path, "// Another remark.", f"[{project}] Add another remark")
        return guilty


def configure(source: Path, build: Path, projects: list[str]) -> dict[str, str]:
    """Returns the object that each source file is compiled to."""
    subprocess.run(
        ["cmake", "-G", "Ninja", "-S", source / "llvm", "-B", build, "--log-level=ERROR",
         "-DCMAKE_BUILD_TYPE=Release", "-DLLVM_ENABLE_ASSERTIONS=ON", "-DLLVM_APPEND_VC_REV=OFF",
         "-DLLVM_TARGETS_TO_BUILD=host", "-DLLVM_INCLUDE_TESTS=OFF",
         "-DCMAKE_OPTIMIZE_DEPENDENCIES=ON",
         "-DLLVM_ENABLE_PROJECTS=" + ";".join({"clang", *projects} - {"llvm"}),
         "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++",
         "-DCMAKE_C_COMPILER_LAUNCHER=ccache", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"],
        check=True, stdout=subprocess.DEVNULL)
    edges = json.loads(subprocess.check_output(["ninja", "-C", build, "-t", "compdb"]))
    return {os.path.relpath(edge["file"], source): edge["output"] for edge in edges
            if edge["output"].endswith(".o")}


def bisect(culprit: Path, clone: Clone, log: Path, guilty: str, cache: Path) -> str:
    """Returns what is wrong with culprit's answer, if anything."""
    run = subprocess.run([culprit, "bisect", log, "--good", clone.first], cwd=clone.root, text=True,
                         capture_output=True, env={**os.environ, "XDG_CACHE_HOME": str(cache)})
    log.with_suffix(".report").write_text(run.stderr + run.stdout)
    if run.returncode == 0 and re.findall(r"(\w+) .*is to blame", run.stdout) == [guilty[:12]]:
        return ""
    return f"{run.stderr}{run.stdout}The exit status was {run.returncode}.\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a repository of llvm-project; it may be bare")
    parser.add_argument("--culprit", type=Path, default=Path("build/bin/culprit"))
    parser.add_argument("--projects", nargs="+", choices=FILES, default=list(FILES))
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="work here, and use the logs that an earlier run left here")
    options = parser.parse_args()
    # culprit gets a cache folder of its own, which would otherwise move ccache's too.
    os.environ["CCACHE_DIR"] = subprocess.check_output(["ccache", "--get-config", "cache_dir"],
                                                       text=True).strip()
    with tempfile.TemporaryDirectory(prefix="culprit-projects-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        clone = Clone(Path(scratch).resolve() / "src", options.checkout.resolve())
        build = clone.root.parent / "build"
        objects: dict[str, str] = {}
        wrong = 0
        for project in options.projects:
            guilty, log = clone.plant(project), folder / f"{project}.log"
            if not log.exists():
                objects = objects or configure(clone.root, build, options.projects)
                log.write_bytes(subprocess.run(
                    ["ninja", "-C", build, objects[FILES[project]]], stdout=subprocess.PIPE,
                    env={**os.environ, "CCACHE_BASEDIR": str(build.parent),
                         "CCACHE_NOHASHDIR": "1"}).stdout)
            start = time.monotonic()
            fault = bisect(options.culprit.resolve(), clone, log, guilty, Path(scratch) / "cache")
            print(f"{project:18} {'WRONG' if fault else 'found'} {guilty[:12]} "
                  f"in {time.monotonic() - start:.0f} s\n{fault}", end="", flush=True)
            wrong += bool(fault)
    sys.exit(wrong > 0)


if __name__ == "__main__":
    main()
