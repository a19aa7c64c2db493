#!/usr/bin/env python3
"""Plants a failure in a suite of a real llvm-project that no rule names, and bisects it.

The suite is lit's own. Its tests are deep in the tree, and run only after a target that no RUN
line names has copied them into the build. The log is that of `ninja check-lit`, and culprit gets
no flag but --good. The checkout is only read. Set CCACHE_DIR to keep the objects between runs.
"""
import argparse
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from every_project import Clone, bisect

FILECHECK = "llvm/utils/FileCheck/FileCheck.cpp"
NOT = "llvm/utils/not/not.cpp"
TEST = "lit :: test-data.py"
SETTINGS = ["-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=-O0",
            "-DCMAKE_CXX_FLAGS_RELEASE=-O0", "-DLLVM_TARGETS_TO_BUILD=X86"]
# culprit chooses these by itself. With them, its build finds this one's objects in ccache.
ACCELERATORS = ["-DLLVM_APPEND_VC_REV=OFF", "-DLLVM_INCLUDE_BENCHMARKS=OFF",
                "-DLLVM_INCLUDE_EXAMPLES=OFF", "-DCMAKE_C_COMPILER_LAUNCHER=ccache",
                "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"]


def plant(clone: Clone) -> str:
    """Returns the guilty commit. Others change the suite's tools before and after it."""
    clone.append(NOT, "// A remark.", "[not] Add a remark")
    clone.replace(FILECHECK, "Req.MatchFullLines = MatchFullLines;", "Req.MatchFullLines = true;")
    guilty = clone.commit("[FileCheck] Simplify the request")
    clone.append("README.md", "A note.", "[docs] Add a note")
    clone.append(NOT, "// Another remark.", "[not] Add another remark")
    return guilty


def log_of_bot(source: Path) -> str:
    build = source.parent / "build"
    configure = ["cmake", "-G", "Ninja", "-S", str(source / "llvm"), "-B", str(build), *SETTINGS,
                 *ACCELERATORS]
    subprocess.run([*configure, "--log-level=ERROR"], check=True, stdout=subprocess.DEVNULL)
    tests = subprocess.run(
        ["ninja", "-C", build, "check-lit"], stdout=subprocess.PIPE, text=True,
        env={**os.environ, "LIT_FILTER": f"^{TEST}", "CCACHE_BASEDIR": str(source.parent),
             "CCACHE_NOHASHDIR": "1"}).stdout
    # culprit would take it for the user's build.
    shutil.rmtree(build)
    return f"+ {shlex.join(configure)}\n{tests}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkout", type=Path, help="a repository of llvm-project; it may be bare")
    parser.add_argument("--culprit", type=Path, default=Path("build/bin/culprit"))
    parser.add_argument("--keep", type=Path, metavar="FOLDER",
                        help="leave the log and the report here, and use an earlier run's log")
    options = parser.parse_args()
    # culprit gets a cache folder of its own, which would otherwise move ccache's too.
    os.environ.update(CC="clang", CXX="clang++", CCACHE_DIR=subprocess.check_output(
        ["ccache", "--get-config", "cache_dir"], text=True).strip())
    with tempfile.TemporaryDirectory(prefix="culprit-suite-") as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        clone = Clone(Path(scratch).resolve() / "src", options.checkout.resolve())
        guilty, log = plant(clone), folder / "lit.log"
        if not log.exists():
            log.write_text(log_of_bot(clone.root))
        if f"FAIL: {TEST}" not in log.read_text():
            sys.exit(f"{log.read_text()}The planted commit does not break {TEST} in this tree.")
        start = time.monotonic()
        fault = bisect(options.culprit.resolve(), clone, log, guilty, Path(scratch) / "cache")
        print(f"{TEST} {'WRONG' if fault else 'found'} {guilty[:12]} "
              f"in {time.monotonic() - start:.0f} s\n{fault}", end="")
    sys.exit(bool(fault))


if __name__ == "__main__":
    main()
