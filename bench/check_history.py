#!/usr/bin/env python3
"""Runs `culprit check` on each of a history's commits, oldest first.

By default the commits are taken as they are, so whatever it raises is an alarm to look into. With
--old-tests each commit loses its updates of existing tests, and culprit should catch it. Such a
commit is a case only if lit, run without culprit, passes one of those tests on the parent and
fails it with the new code.

With --build-dir, the checkout is moved to each commit's parent and built there, as its author had
it. So give it a checkout that you do not work in. Further arguments go to culprit.
"""
import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TEST_FOLDERS = ":(glob)**/test/**"


@dataclass
class Run:
    done: "subprocess.CompletedProcess[str]"
    seconds: float
    cpu: float

    def cost(self) -> str:
        return f"{self.seconds:.0f} s, {self.cpu:.0f} CPU-s"


def timed(command: list[str | Path]) -> Run:
    def cpu() -> float:
        return os.times().children_user + os.times().children_system

    started, used = time.monotonic(), cpu()
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    return Run(done, time.monotonic() - started, cpu() - used)


def tests_run(report: dict[str, Any]) -> int:
    return sum(one["edited_tests_run"] + one["other_tests_run"] for one in report["changes"])


def spread(values: list[float]) -> str:
    return f"median {statistics.median(values):.0f}, most {max(values):.0f}" if values else "none"


class Bench:
    def __init__(self, options: argparse.Namespace, more: list[str], scratch: Path) -> None:
        self.options, self.scratch = options, scratch
        self.more = [*more, *(["--build-dir", options.build_dir] if options.build_dir else [])]

    def git(self, *arguments: str, **environment: str) -> str:
        return subprocess.check_output(["git", *arguments], cwd=self.options.checkout, text=True,
                                       env={**os.environ, **environment}).strip()

    def build(self, commit: str) -> bool:
        self.git("checkout", "--quiet", "--detach", commit)
        return timed(["ninja", "-C", self.options.build_dir]).done.returncode == 0

    def setting(self, name: str) -> str:
        cache = (self.options.build_dir / "CMakeCache.txt").read_text()
        found = re.search(rf"(?m)^{name}:\w+=(.*)$", cache)
        return found[1] if found else ""

    def lit(self, paths: list[Path]) -> tuple[Run, dict[str, str]]:
        """Takes paths in the build folder, and returns lit's code for each test's name."""
        results = self.scratch / "lit.json"
        results.unlink(missing_ok=True)
        lit = self.setting("LLVM_EXTERNAL_LIT") or self.options.build_dir / "bin/llvm-lit"
        run = timed([sys.executable, lit, "-q", "-o", results, *paths])
        tests = json.loads(results.read_text())["tests"] if results.exists() else []
        return run, {test["name"]: test["code"] for test in tests}

    def check(self, commit: str, parent: str, name: str) -> tuple[Run, dict[str, Any] | None]:
        run = timed([self.options.culprit, "check", commit, "--base", parent, "--format=json",
                     "--repo", self.options.checkout, "--work-dir", self.scratch / "work",
                     *self.more])
        if self.options.reports:
            self.options.reports.mkdir(parents=True, exist_ok=True)
            (self.options.reports / f"{name}.json").write_text(run.done.stdout)
            (self.options.reports / f"{name}.log").write_text(run.done.stderr)
        if run.done.returncode not in (0, 1, 3):
            print(name, "error:", run.done.stderr.strip().rpartition("\n")[2], flush=True)
            return run, None
        report = json.loads(run.done.stdout)
        print(name, f"status {run.done.returncode}, {tests_run(report)} tests, {run.cost()}")
        for failure in report["failures"]:
            print("  found:", failure["verdict"].get("cause", failure["kind"]),
                  failure.get("test") or failure.get("file"))
        for change in report["changes"]:
            for one in change["not_checked"]:
                if one["required"]:
                    print("  not checked:", one["what"], "because", one["why"])
        sys.stdout.flush()
        return run, report

    def lit_agrees(self, commit: str, failures: list[dict[str, Any]]) -> bool:
        """Whether lit, run without culprit, fails each of the tests at the commit."""
        names = [failure.get("test", "") for failure in failures]
        if not all(names) or not self.build(commit):
            return False
        codes = self.lit([self.options.build_dir / "test" / name.partition(" :: ")[2]
                          for name in names])[1]
        return all(codes.get(name) == "FAIL" for name in names)

    def count_alarms(self, commits: list[str]) -> None:
        statuses, tests, cpu, confirmed = [], 0, [], 0
        for commit in commits:
            if self.options.build_dir and not self.build(f"{commit}~"):
                print(commit[:12], "has a parent that does not build")
            run, report = self.check(commit, f"{commit}~", commit[:12])
            statuses.append(run.done.returncode if report else 2)
            tests += tests_run(report) if report else 0
            cpu.append(run.cpu)
            if report and report["failures"] and self.options.build_dir:
                confirmed += self.lit_agrees(commit, report["failures"])
        print(f"{len(commits)} commits: {statuses.count(1)} raise an alarm, of which lit confirms "
              f"{confirmed}; {statuses.count(3)} are incomplete, {statuses.count(2)} end in an "
              f"error; {tests} tests ran; CPU-s: {spread(cpu)}")

    def with_old_tests(self, commit: str, tests: list[str]) -> str:
        index = str(self.scratch / "index")
        self.git("read-tree", commit, GIT_INDEX_FILE=index)
        self.git("reset", "--quiet", f"{commit}~", "--", *tests, GIT_INDEX_FILE=index)
        return self.git("-c", "user.name=check_history", "-c", "user.email=bench@example.invalid",
                        "commit-tree", self.git("write-tree", GIT_INDEX_FILE=index), "-p",
                        f"{commit}~", "-m", self.git("log", "-1", "--format=%s", commit))

    def broken_by(self, case: str, tests: list[str]) -> set[str]:
        """Leaves the parent built, if any test is broken."""
        source = self.setting("CMAKE_HOME_DIRECTORY")
        paths = [self.options.build_dir / os.path.relpath(self.options.checkout / test, source)
                 for test in tests]
        after = self.lit(paths)[1] if self.build(case) else {}
        failing = {name for name, code in after.items() if code in ("FAIL", "XPASS")}
        before = self.lit(paths)[1] if failing and self.build(f"{case}~") else {}
        return {name for name in failing if before.get(name) in ("PASS", "XFAIL")}

    def count_catches(self, commits: list[str]) -> None:
        cases: list[tuple[Run, int]] = []
        caught = dropped = 0
        for commit in commits:
            diff = ["diff", "--name-only", "--no-renames", f"{commit}~", commit]
            tests = self.git(*diff, "--diff-filter=MD", "--", TEST_FOLDERS).splitlines()
            if not tests or not self.git(*diff, "--", ":(exclude,glob)**/test/**"):
                continue
            case = self.with_old_tests(commit, tests)
            if not self.broken_by(case, tests):
                dropped += 1
                print(commit[:12], "is no case, as it breaks none of its old tests", flush=True)
                continue
            run, report = self.check(case, f"{commit}~", commit[:12])
            cases.append((run, tests_run(report) if report else 0))
            # It may find a broken test that the author overlooked, but not only a warning.
            caught += any("test" in one for one in report["failures"]) if report else 0
        print(f"{caught} of {len(cases)} cases caught, {dropped} commits dropped; "
              f"tests: {spread([tests for _, tests in cases])}; "
              f"seconds: {spread([run.seconds for run, _ in cases])}; "
              f"CPU-s: {spread([run.cpu for run, _ in cases])}", flush=True)
        if commits and self.build(commits[-1]):
            run, codes = self.lit([self.options.build_dir / "test"])
            ran = sum(code != "UNSUPPORTED" for code in codes.values())
            failed = list(codes.values()).count("FAIL")
            print(f"The full suite: {ran} tests, of which {failed} fail, {run.cost()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("culprit", type=Path)
    parser.add_argument("checkout", type=lambda text: Path(text).resolve())
    parser.add_argument("--build-dir", type=lambda text: Path(text).resolve())
    parser.add_argument("--tip", default="HEAD")
    parser.add_argument("--commits", type=int, default=300)
    parser.add_argument("--listed", type=Path, help="take the commits from this file instead")
    parser.add_argument("--old-tests", action="store_true")
    parser.add_argument("--reports", type=Path, help="keep each report in this folder")
    options, more = parser.parse_known_args()
    if options.old_tests and not options.build_dir:
        parser.error("--old-tests needs --build-dir")
    with tempfile.TemporaryDirectory(prefix="culprit-check-") as scratch:
        bench = Bench(options, more, Path(scratch))
        commits = bench.git("rev-list", "--first-parent", "--reverse",
                            f"--max-count={options.commits}", options.tip).split()
        if options.listed:
            commits = bench.git("rev-parse", *options.listed.read_text().split()).split()
        (bench.count_catches if options.old_tests else bench.count_alarms)(commits)


if __name__ == "__main__":
    main()
