#!/usr/bin/env python3
"""Counts the compiler runs of `culprit bisect --build-dir` and of `git bisect run`.

Both start from the user's build of the bad end. git bisect works in that build, makes only the
targets given, and is never charged twice for the same object or for one of the bad end's, as with
a perfect ccache. culprit starts with an empty work directory, and is charged for every run.

With --narrow, each patch that culprit offers is applied, built and run with git, Ninja and lit.
It holds if the test passes, and no test fails anew in its folder or among the guilty commit's.

Without a checkout, the cases are planted on the bed. A checkout is only read.
"""
import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional, Sequence

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))
from bed.history import BedHistory  # noqa: E402
from bed.making import Bed  # noqa: E402
from bed.stories import FAULTS, LIT_TOOLS, TEST_FOLDERS, plant_faults  # noqa: E402

COUNTER = Path(__file__).resolve().parent / "count_compiles.sh"


@dataclass
class Bench:
    culprit: Path
    source: Path
    build: Path
    # The shell command that runs the test $1 in the user's build.
    lit: str
    pin: Optional[str] = None
    narrows: bool = False

    def run(self, *command: object, check: bool = True) -> tuple[str, list[str]]:
        """Returns what the command prints, and a line for each of its compiler runs."""
        log = self.build.parent / "compiles"
        log.write_text("")
        done = subprocess.run(list(map(str, command)), cwd=self.source, text=True,
                              capture_output=True, env={**os.environ, "COMPILES": str(log)})
        if check and done.returncode != 0:
            sys.exit(done.stdout + done.stderr)
        return done.stdout.strip(), log.read_text().splitlines()

    def configure(self, folder: str, launcher: str, settings: Sequence[str]) -> None:
        self.run("cmake", "-G", "Ninja", "-S", folder, "-B", self.build, *settings)
        self.run("cmake", self.build, f"-DCMAKE_CXX_COMPILER_LAUNCHER={COUNTER};{launcher}")

    def make(self, targets: Sequence[str]) -> list[str]:
        return self.run("ninja", "-C", self.build, *targets)[1]

    def passing(self, test: str, others: Sequence[str], targets: Sequence[str]) -> set[str]:
        self.make(targets)
        text = (self.source / test).read_bytes()
        if self.pin:
            self.run("git", "restore", "--source", self.pin, test)
        printed = "\n".join(self.run("sh", "-c", self.lit, "sh", path, check=False)[0]
                            for path in (test, *others))
        (self.source / test).write_bytes(text)
        return set(re.findall(r"(?m)^PASS: .* :: (\S+)", printed))

    def holds(self, verdict: Any, test: str, targets: Sequence[str]) -> bool:
        top = test[:test.index("test/")] + "test"
        others = [os.path.dirname(test),
                  *self.run("git", "diff-tree", "-r", "--name-only", "--no-commit-id",
                            verdict["commits"][0], "--", top)[0].split()]
        before = self.passing(test, others, targets)
        self.run("git", "apply", verdict["patch_file"])
        after = self.passing(test, others, targets)
        self.run("git", "apply", "--reverse", verdict["patch_file"])
        print(f"  lit passes {len(before)} tests without the patch, and {len(after)} with it")
        return after > before and os.path.relpath(test, top) in after - before

    def compare(self, good: str, test: str, targets: Sequence[str], cached: set[str]) -> None:
        cached.update(self.make(targets))
        with tempfile.TemporaryDirectory(dir=self.build.parent) as work:
            def bisect(narrow: str) -> tuple[dict[str, Any], list[str]]:
                report, runs = self.run(
                    self.culprit, "bisect", "--test", test, "--good", good, "--narrow", narrow,
                    "--build-dir", self.build, "--work-dir", work, "--format=json",
                    *(["--pin-test", self.pin] if self.pin else []), check=False)
                return json.loads(report)["failures"][0]["verdict"], runs
            # git bisect stops at the commit, so the search for the hunks is counted apart.
            verdict, own = bisect("never")
            narrowed = bisect("always")[0] if self.narrows else {}
            holds = "patch" in narrowed and self.holds(narrowed, test, targets)
        script = (f"{shlex.join(['ninja', '-C', str(self.build), *targets])} || exit 125; "
                  f"git show {self.pin or 'HEAD'}:$1 > $1; {self.lit}; failed=$?; "
                  "git checkout -q -- $1; exit $((failed != 0))")
        self.run("git", "bisect", "start", "--first-parent", "HEAD", good)
        plain = set(self.run("git", "bisect", "run", "sh", "-c", script, "sh", test,
                             check=False)[1]) - cached
        first_bad = self.run("git", "rev-parse", "refs/bisect/bad")[0]
        self.run("git", "bisect", "reset")
        agreed = first_bad[:12] if verdict["commits"] == [first_bad] else "THEY DISAGREE"
        print(f"| `{test}` | {agreed} | {verdict['builds']} | {len(own)} | {len(plain)} | "
              f"{len(plain) / max(len(own), 1):.1f} |", flush=True)
        if narrowed:
            print(f"  {len(narrowed.get('hunks', []))} of {narrowed.get('hunks_searched')} hunks "
                  f"in {narrowed['builds']} more builds; "
                  + narrowed.get("no_patch", "the patch holds" if holds else "THE PATCH FAILS"),
                  flush=True)


def small_headers(build: Path, source: Path) -> list[str]:
    """Those that 4 to 14 files include. A more popular one would take hours to bisect by git."""
    listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
    users = Counter(os.path.relpath(build / line.strip(), source)
                    for line in listing.splitlines() if line.endswith(".h"))
    return sorted(path for path, count in users.items()
                  if 4 <= count <= 14 and path.startswith("llvm/"))


def on_the_bed(culprit: Path, folder: Path) -> None:
    bed = Bed()
    history = BedHistory(folder / "src", bed, TEST_FOLDERS)
    bench = Bench(culprit, history.root, folder / "build", f"{folder}/build/bin/llvm-lit $1")
    bench.configure("llvm", str(bed.settings.parent / "bin/serve"), ["-C", str(bed.settings)])
    tools = [*LIT_TOOLS, *(tool for fault in FAULTS.values() for tool in fault.tools)]
    at_good_end = bench.make(tools)
    headers = random.Random(0).sample(small_headers(bench.build, history.root), 10)
    plant_faults(history, FAULTS, headers)
    at_bad_end = {line.split()[0]: line for line in at_good_end + bench.make(tools)}
    for fault in FAULTS.values():
        bench.compare(history.first, fault.test, [*LIT_TOOLS, *fault.tools],
                      set(at_bad_end.values()))


def on_a_checkout(options: argparse.Namespace, folder: Path) -> None:
    def commit(name: str) -> str:
        return subprocess.check_output(["git", "rev-parse", name], cwd=options.checkout,
                                       text=True).strip()
    subprocess.run(["git", "clone", "--quiet", "--shared", "--no-checkout", options.checkout,
                    folder / "src"], check=True)
    bench = Bench(options.culprit.resolve(), folder / "src", folder / "build",
                  f"{options.lit} {folder}/build/$1", options.pin_test and commit(options.pin_test),
                  options.narrow)
    bench.run("git", "sparse-checkout", "set", "--no-cone", "/*",
              *(f"!/{path}" for path in options.leave_out))
    bench.run("git", "checkout", "--detach", commit(options.bad))
    bench.configure(".", "ccache", options.cmake_arg)
    at_bad_end = bench.make(options.target)
    for test in options.test:
        bench.compare(commit(options.good), test, options.target, set(at_bad_end))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("culprit", type=Path)
    parser.add_argument("checkout", type=Path, nargs="?", help="a project with CMake and lit")
    parser.add_argument("--good")
    parser.add_argument("--bad", default="HEAD")
    parser.add_argument("--pin-test", metavar="REV")
    parser.add_argument("--narrow", action="store_true", help="go on to the hunks and the patch")
    parser.add_argument("--lit", default="lit", help="for git bisect")
    parser.add_argument("--leave-out", action="append", default=[],
                        help="a file that a mirror lacks")
    for name in ("--test", "--target", "--cmake-arg"):
        parser.add_argument(name, action="append", default=[])
    options = parser.parse_args()
    if options.checkout and not (options.good and options.test and options.target):
        parser.error("a checkout needs --good, --test and --target")
    print("| Test | Culprit | Builds | culprit's runs | git bisect's runs | Ratio |")
    with tempfile.TemporaryDirectory(prefix="culprit-cost-") as scratch:
        # Then a second run finds its objects in ccache, which changes no count.
        os.environ.update(CCACHE_BASEDIR=scratch, CCACHE_NOHASHDIR="1")
        if options.checkout:
            on_a_checkout(options, Path(scratch))
        else:
            on_the_bed(options.culprit.resolve(), Path(scratch))


if __name__ == "__main__":
    main()
